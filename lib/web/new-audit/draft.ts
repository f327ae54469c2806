import { readTypedUrl } from '../../settings/url-as-typed.js';
import type { AlertDraft } from '../alerts/alert-fields.js';
import type { Body, Reply } from '../api/client.js';
import type { Project } from '../api/types.js';
import type { ScheduleDraft } from '../schedules/schedule-fields.js';
import { SETTINGS, type Path } from './fields.js';
import { withListAside } from './long-list.js';
import { typedOf, valueOf, type Typed } from './values.js';

export type Settings = NonNullable<Body<'POST /projects'>['settings']>;
export type UploadedList = Reply<'POST /lists'> & { name: string };

/** What the user has touched. All else is the project's, or the default. */
export interface Draft {
  startUrl?: string;
  project?: string;
  region?: string;
  typed: Partial<Record<Path, Typed>>;
  list?: UploadedList;
  /** JSON, for the settings that have no control. */
  otherSettings: string;
  /** Whether an existing project takes these settings for its later runs. */
  keepsSettings?: boolean;
  schedule?: ScheduleDraft;
  alerts?: AlertDraft;
}

/** The draft over its project, as each part of the form sees it. */
export interface Editing {
  draft: Draft;
  change: (changes: Partial<Draft>) => void;
  /** The one that the draft names, if it exists. */
  project: Project | undefined;
  /** The form's page limit. */
  mostPages: number;
  errors: Partial<Record<Path, string>>;
}

type Reading = Pick<Editing, 'draft' | 'project' | 'mostPages'>;

const SOURCES = ['startUrls', 'sitemapUrls', 'feedUrls', 'listUrls'] as const;
const LOGIN = ['staging.basicAuth.user', 'staging.basicAuth.password'] as const;

function storedAt(project: Project | undefined, path: string): unknown {
  const step = (holder: unknown, key: string) => (holder as Record<string, unknown> | null)?.[key];
  return path.split('.').reduce<unknown>(step, project?.settings);
}

function storedStartUrls(project: Project | undefined): string[] {
  return (storedAt(project, 'startUrls') ?? []) as string[];
}

export function startUrlOf({ draft, project }: Reading): string {
  return draft.startUrl ?? storedStartUrls(project)[0] ?? '';
}

export function typedAt({ draft, project }: Reading, path: Path): Typed {
  // The terms were accepted for the project's site, and not for another.
  const holder = path === 'acceptRenderTerms' && draft.startUrl !== undefined ? undefined : project;
  const stored = path === 'startUrls' ? storedStartUrls(holder).slice(1) : storedAt(holder, path);
  return draft.typed[path] ?? typedOf(SETTINGS[path], stored);
}

const valueAt = (reading: Reading, path: Path) => valueOf(SETTINGS[path], typedAt(reading, path));

/** Without a name of its own, a project is called after its site. */
export function projectNameOf({ project, startUrl, typed }: Draft): string {
  if (project?.trim()) return project.trim();
  const firstLines = SOURCES.map(
    (path) => (typed[path] as string | undefined)?.trimStart().split('\n', 1)[0],
  );
  const read = readTypedUrl([startUrl, ...firstLines].find((each) => each?.trim()) ?? '');
  if (!('url' in read)) return '';
  const { hostname } = new URL(read.url);
  return hostname
    .replace(/^www\.|^\W+|\W+$/g, '')
    .replaceAll(':', '-')
    .slice(-100);
}

/** One source in a request replaces all of the project's, so they go together. */
function sourcesOf(reading: Reading): Record<string, unknown> {
  const { startUrl, list, typed } = reading.draft;
  if (startUrl === undefined && !list && !SOURCES.some((path) => path in typed)) return {};
  const more = valueAt(reading, 'startUrls') as string[];
  return {
    ...Object.fromEntries(SOURCES.map((path) => [path, valueAt(reading, path)])),
    startUrls: [startUrlOf(reading).trim(), ...more].filter(Boolean),
    ...(list && { listUrls: undefined }),
  };
}

function stagingOf(reading: Reading): Record<string, unknown> {
  const touched = (Object.keys(reading.draft.typed) as Path[]).filter((path) =>
    path.startsWith('staging.'),
  );
  if (touched.length === 0) return {};
  const [user, password] = LOGIN.map((path) => valueAt(reading, path));
  const basicAuth = (user ?? password) === null ? null : { user, password };
  const entries = touched.map((path) => {
    const [, key = ''] = path.split('.');
    return [key, key === 'basicAuth' ? basicAuth : valueAt(reading, path)] as const;
  });
  return { staging: Object.fromEntries(entries) };
}

function otherSettingsOf({ otherSettings }: Draft): object {
  try {
    const parsed: unknown = JSON.parse(otherSettings.trim() || '{}');
    if (parsed?.constructor === Object) return parsed;
  } catch {
    // Told below.
  }
  throw new Error('Other settings: must be one JSON object, such as {"maxResources": 100}.');
}

/** What to lay over the project's settings. Throws for what the API could not judge. */
export function settingsOf(reading: Reading): Settings {
  const { draft, project, mostPages } = reading;
  const plain = (Object.keys(draft.typed) as Path[])
    .filter((path) => !path.includes('.') && !SOURCES.some((source) => source === path))
    .map((path) => [path, valueAt(reading, path)] as const);
  const maxPages = valueAt(reading, 'maxPages') ?? mostPages;
  if ('maxPages' in draft.typed && Number(maxPages) > mostPages) {
    throw new Error(`maxPages: stops at ${mostPages} here. Whoever runs Legwork can raise that.`);
  }
  const keepsLimit = !('maxPages' in draft.typed) && project?.settings.maxPages !== undefined;
  return {
    ...otherSettingsOf(draft),
    ...Object.fromEntries(plain),
    ...(!keepsLimit && { maxPages: maxPages as number }),
    ...sourcesOf(reading),
    ...stagingOf(reading),
  };
}

/** The settings, and the id of a list that was uploaded or is too long to go among them. */
export function settingsAndListOf(reading: Reading) {
  return withListAside({ ...settingsOf(reading), listId: reading.draft.list?.listId });
}

/** For the routes that try settings. They refuse a project that does not exist yet. */
export async function trialOf(reading: Reading): Promise<Body<'POST /audits'>> {
  return { ...(await settingsAndListOf(reading)), project: reading.project?.id };
}
