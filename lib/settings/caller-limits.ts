import { InputError } from './parse.js';
import type { RunDefaults } from './installation.js';
import { OPERATOR_SETTINGS, type Settings, type SettingsInput } from './settings.js';
import { defaultSitemapEntries } from './sources.js';

export const DEFAULT_PAGE_CEILING = 500;
const FORM_PAGE_CEILING = 200;
const LEGS_FOR_THE_DEFAULT = 5;

/** What an operator allows the callers of the HTTP API and MCP. */
export interface CallerLimits {
  maxPages: number;
  maxLegs: number;
  legSeconds: number;
  allowPrivate: boolean;
  /** Names the setting that raises the ceilings, such as `legwork serve --max-pages`. */
  raisedWith: string;
  /** Those from which a project may crawl. */
  regions?: string[];
  /** In place of the installation's stored settings, where a stack holds them. */
  installation?: RunDefaults;
}

/** One caller must not exhaust the memory or the sockets of a process that others share. */
const FIXED_CEILINGS = { concurrency: 32, maxPageBytes: 32 * 2 ** 20 };

export function legsFor(maxPages: number): number {
  return LEGS_FOR_THE_DEFAULT * Math.ceil(maxPages / DEFAULT_PAGE_CEILING);
}

/** The most pages that the web app's form offers. */
export function formCeilingOf({ maxPages }: CallerLimits): number {
  return maxPages > DEFAULT_PAGE_CEILING ? maxPages : Math.min(maxPages, FORM_PAGE_CEILING);
}

export function localCallerLimits(
  command: string,
  { maxPages = DEFAULT_PAGE_CEILING, allowPrivate = false },
): CallerLimits {
  const raisedWith = `legwork ${command} --max-pages`;
  return { maxPages, maxLegs: legsFor(maxPages), legSeconds: 240, allowPrivate, raisedWith };
}

export function assertWithinCeilings(limits: CallerLimits, settings: Partial<Settings>): void {
  const exceeds = (value: number | null | undefined, most: number) =>
    value === null || (value ?? 0) > most;
  for (const name of ['maxPages', 'maxLegs'] as const) {
    if (!exceeds(settings[name], limits[name])) continue;
    throw new InputError(
      `${name}: the ceiling here is ${limits[name]}. The operator raises it with ${limits.raisedWith}.`,
    );
  }
  const mostEntries = defaultSitemapEntries(limits.maxPages);
  if ((settings.maxSitemapEntries ?? 0) > mostEntries) {
    throw new InputError(`maxSitemapEntries: the ceiling here is ${mostEntries}.`);
  }
  for (const [name, most] of Object.entries({ ...FIXED_CEILINGS, legSeconds: limits.legSeconds })) {
    if (exceeds(settings[name as keyof typeof FIXED_CEILINGS], most)) {
      throw new InputError(`${name}: the ceiling here is ${most}.`);
    }
  }
}

/** Takes what a caller sent, of the schema's shape, and not what a project adds to it. */
export function assertCallersToSet(sent: SettingsInput): void {
  const reserved = OPERATOR_SETTINGS.find((name) => [sent[name] ?? []].flat().length > 0);
  if (reserved !== undefined) {
    throw new InputError(`${reserved}: only the operator can set this, not a caller.`);
  }
  const { basicAuth, headers, cookies } = sent.staging ?? {};
  const secrets = Object.values({ ...basicAuth }).concat(
    Object.values({ ...headers }),
    Object.values({ ...cookies }),
  );
  if (secrets.some((secret) => typeof secret !== 'string')) {
    throw new InputError(
      "staging: give each value as text. A caller cannot read the deployment's environment.",
    );
  }
}
