import { parseRobots } from '../parse/robots/robots.js';
import type { RobotsSource } from '../service/robots.js';
import { InputError } from '../settings/parse.js';
import { readTypedUrl } from '../settings/url-as-typed.js';
import { answer } from './terminal.js';

async function load(source: string): Promise<RobotsSource> {
  const { fetchRobotsFile, readRobotsFile } = await import('../service/robots.js');
  if (!/^https?:\/\//i.test(source)) return readRobotsFile(source);
  const { undiciWeb } = await import('../fetch/undici-web.js');
  return fetchRobotsFile(undiciWeb(), source);
}

function asUrl(typed: string): string {
  // Rules see only the path and query, so any host will do for a bare path.
  const read = readTypedUrl(typed === '' || typed.startsWith('/') ? `site.invalid${typed}` : typed);
  if ('problem' in read) throw new InputError(`${read.problem}.`);
  return read.url;
}

/** Prints a line a URL: the verdict, the URL as typed, and why. */
export async function robots(source: string, agent: string, typedUrls: string[]): Promise<void> {
  const urls = typedUrls.map((typed) => ({ typed, url: asUrl(typed) }));
  const file = await load(source);
  const rules = parseRobots(file.text);
  const judge = (url: string): [boolean, string] => {
    if (file.state === 'unreachable')
      return [false, `robots.txt is unreachable: ${String(file.answer)}`];
    if (file.state === 'absent') return [true, `there is no robots.txt: ${String(file.answer)}`];
    const { allowed, rule } = rules.verdict(agent, url);
    return [allowed, rule === null ? 'no rule matches' : `line ${rule.line}: ${rule.text}`];
  };
  for (const { typed, url } of urls) {
    const [allowed, why] = judge(url);
    answer(`${allowed ? 'allow' : 'disallow'} ${typed.replace(/\s/g, ' ')} (${why})`);
  }
}
