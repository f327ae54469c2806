import { clip, formatNumber, inWords } from '../../audit/format.js';
import type { Project } from '../api/types.js';
import { shortSite } from '../audits/run-marks.js';

const ENTRIES_SHOWN = 5;
const SOURCES = ['startUrls', 'sitemapUrls', 'feedUrls', 'listUrls'];

/** Where the setting's own name would not tell. */
const NAMES: Record<string, string> = {
  maxPages: 'Page limit',
  maxDepth: 'Depth',
  speed: 'Requests a second',
  external: 'Check other sites',
  resources: 'Check resources',
  probes: 'Probe the site',
  render: 'Render JavaScript',
  obeyRobots: 'Obey robots.txt',
};

function inText(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (typeof value === 'number') return formatNumber(value);
  if (typeof value === 'string') return clip(value, 200);
  if (typeof value !== 'object' || value === null) return 'None';
  if (Array.isArray(value)) {
    const more = value.length - ENTRIES_SHOWN;
    const shown = value.slice(0, ENTRIES_SHOWN).map(inText).join(', ') || 'None';
    return more > 0 ? `${shown} and ${formatNumber(more)} more` : shown;
  }
  if ('name' in value) return inText(value.name);
  return Object.entries(value)
    .map(([name, each]) => `${inWords(name)}: ${inText(each)}`)
    .join('; ');
}

/** The settings that a project has set, its sources first. The API has masked their secrets. */
export function settingsInWords(settings: Project['settings']): [name: string, value: string][] {
  return Object.entries(settings)
    .filter(([, value]) => !Array.isArray(value) || value.length > 0)
    .sort(([one], [other]) => Number(SOURCES.includes(other)) - Number(SOURCES.includes(one)))
    .map(([name, value]) => [NAMES[name] ?? inWords(name), inText(value)]);
}

/** Undefined for a project that has no source yet. */
export function siteOf({ settings }: Project): string | undefined {
  const [first] = SOURCES.flatMap((name) => settings[name] ?? []);
  return typeof first === 'string' ? shortSite(first) : undefined;
}
