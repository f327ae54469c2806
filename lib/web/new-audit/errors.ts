import { ApiError } from '../api/client.js';
import { SETTINGS, type Path } from './fields.js';

const PATHS = Object.keys(SETTINGS) as Path[];

/** The API words a fault as `settings.exclude[1]: what is wrong`, a line each. */
function read(line: string): { path: Path | undefined; text: string } {
  const [, name = '', at, part, rest] =
    /^(?:settings\.)?([\w.]+)(?:\[(\d+)\](?:\.(\w+))?\S*)?: (.*)$/.exec(line) ?? [];
  const path = PATHS.find((each) => `${name}.`.startsWith(`${each}.`));
  if (path === undefined || rest === undefined) return { path, text: line };
  const place = [at && `entry ${Number(at) + 1}`, part].filter(Boolean).join(', ');
  const text = place ? `${place}: ${rest}` : rest;
  return { path, text: text.charAt(0).toUpperCase() + text.slice(1) };
}

export function errorsByPath(error: Error | undefined): Partial<Record<Path, string>> {
  const faults = (error?.message.split('\n') ?? []).map(read).toReversed();
  return Object.fromEntries(faults.flatMap(({ path, text }) => (path ? [[path, text]] : [])));
}

/** The same error, with the form's labels in place of the settings' names. */
export function inLabels(error: Error | undefined): Error | undefined {
  if (error === undefined) return undefined;
  const labelOf = (path: Path) => (path === 'startUrls' ? 'Start URL' : SETTINGS[path].label);
  const lines = error.message.split('\n').map((line) => {
    const { path, text } = read(line);
    if (path !== undefined) return `${labelOf(path)}: ${text}`;
    if (line.startsWith('There is nothing to crawl'))
      return 'Give a start URL, a sitemap, a feed or a list.';
    if (line.includes('needs acceptRenderTerms'))
      return 'To run JavaScript, accept its terms under Basics.';
    // Only names in camel case: the others are words too.
    return line.replace(/\b[a-z]+[A-Z]\w*\b/g, (name) =>
      name in SETTINGS ? `"${labelOf(name as Path)}"` : name,
    );
  });
  const message = lines.join('\n');
  return error instanceof ApiError ? new ApiError(error.code, message) : new Error(message);
}
