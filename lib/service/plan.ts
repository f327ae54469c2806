import type { Engine } from '../crawl/leg.js';
import { DEFAULT_ACCOUNT, type RunRecord } from '../crawl/run/record.js';
import type { Platform } from '../platform/ports.js';
import type { CallerLimits } from '../settings/caller-limits.js';
import { withInstallation } from '../settings/installation.js';
import { addTo, hasSource, overlay, type Additions } from '../settings/layers.js';
import { InputError, parseInput } from '../settings/parse.js';
import type { NameOf } from '../settings/problems.js';
import { SettingsObject, type Settings, type SettingsInput } from '../settings/settings.js';
import { StartUrl } from '../settings/start-url.js';
import { earlierRunsOf } from './baseline.js';
import type { Ownership } from './create-run.js';
import { readInstallation } from './installation.js';
import {
  changeProject,
  createOrJoinProject,
  findProject,
  readProject,
} from './projects/projects.js';
import { noSuchProject, projectRecord, type Project } from './projects/projects.js';
import { parseWithFiles, withAbsolutePaths, type ListReading } from './setting-files.js';
import { startRun, type StartOptions } from './start.js';

export interface AuditRequest {
  /** Laid over the project's settings. */
  settings: SettingsInput;
  /** Stands in for the project's settings: a schedule keeps those that it was made with. */
  inherited?: SettingsInput;
  scheduleId?: string;
  /** Added to the lists that result. */
  additions?: Additions;
  account?: string;
  project?: string;
  /** Makes what results the project's settings, as a first run does anyway. */
  save?: boolean;
  /** The id of the run to compare with, in place of the project's baseline. The face has checked it. */
  baseline?: string;
  nameOf?: NameOf;
}

export interface AuditPlan {
  request: AuditRequest;
  /** Null also before a project's first run. */
  project: Project | null;
  /** What the project and the request say together, without defaults. */
  given: SettingsInput;
  /** The project's staging credentials were left out, as the run starts on another origin. */
  withholdsCredentials: boolean;
  settings: Settings;
  list: ListReading | null;
}

function startOriginOf({ startUrls = [] }: SettingsInput): string | undefined {
  return URL.parse(StartUrl.safeParse(startUrls[0]).data ?? '')?.origin;
}

/** Stored credentials go only to the origin that they were stored for. */
export function inherit(saved: SettingsInput, asked: SettingsInput) {
  const { basicAuth, headers, cookies, ...harmless } = saved.staging ?? {};
  const hasCredentials = Object.keys({ ...basicAuth, ...headers, ...cookies }).length > 0;
  const startsElsewhere = startOriginOf(overlay(saved, asked)) !== startOriginOf(saved);
  const withholdsCredentials = hasCredentials && startsElsewhere;
  const lower = withholdsCredentials ? { ...saved, staging: harmless } : saved;
  // The render terms were accepted for one site, too.
  const isConsentVoid = startsElsewhere && saved.acceptRenderTerms === true;
  const standing = isConsentVoid ? { ...lower, acceptRenderTerms: false } : lower;
  return { given: overlay(standing, asked), withholdsCredentials };
}

/** On the command line, one process goes on for as many legs as a run needs. */
function defaultsUnder(limits?: CallerLimits): SettingsInput {
  if (limits === undefined) return { maxLegs: null };
  return { maxPages: limits.maxPages, maxLegs: limits.maxLegs, legSeconds: limits.legSeconds };
}

/** Merges the project's, the request's and the installation's settings, and reads their files. */
export async function planAudit(
  platform: Platform,
  request: AuditRequest,
  limits?: CallerLimits,
): Promise<AuditPlan> {
  const { account = DEFAULT_ACCOUNT, project: name, additions = {}, nameOf } = request;
  for (const layer of [request.settings, additions]) parseInput(SettingsObject, layer, nameOf);
  let project: Project | null = null;
  if (name !== undefined) {
    // Without a source, a project that does not exist is a misspelt one.
    project = hasSource(request.settings)
      ? await findProject(platform, account, { name })
      : await readProject(platform, account, name);
  }

  const saved = request.inherited ?? project?.settings ?? {};
  const inherited = inherit(saved, withAbsolutePaths(request.settings));
  const given = addTo(inherited.given, additions);
  const whole = withInstallation(given, limits?.installation ?? (await readInstallation(platform)));
  const read = await parseWithFiles({ ...defaultsUnder(limits), ...whole }, nameOf);
  return { request, project, ...inherited, given, ...read };
}

async function projectFor(platform: Platform, plan: AuditPlan, isSpotCheck = false) {
  const { request, project, given } = plan;
  const { account = DEFAULT_ACCOUNT, project: name, save = false } = request;
  if (name === undefined) return null;
  const settings = isSpotCheck ? {} : given;
  if (project === null) return createOrJoinProject(platform, account, { name, settings });
  // It may have been deleted during the first look at the site.
  if ((await projectRecord(platform, project.id).read()) === null) throw noSuchProject(name, []);
  const takesSettings = !isSpotCheck && (save || Object.keys(project.settings).length === 0);
  return takesSettings ? changeProject(platform, project, () => ({ settings })) : project;
}

export interface PlannedStart
  extends
    Pick<StartOptions, 'allowPrivate' | 'signal' | 'hurry' | 'onCheck' | 'runId'>,
    Pick<Ownership, 'startedBy' | 'isServed' | 'isSpotCheck'> {}

export async function startPlannedRun(
  engine: Engine,
  plan: AuditPlan,
  { startedBy, isServed, isSpotCheck, ...options }: PlannedStart,
): Promise<RunRecord> {
  const { platform } = engine;
  const { request, settings, list } = plan;
  const { account, baseline, scheduleId, nameOf = String } = request;
  if (request.project === undefined && settings.trustLastmod) {
    throw new InputError(
      `${nameOf('trustLastmod')} compares with a project's last run: give ${nameOf('project')}.`,
    );
  }
  const earlier = await earlierRunsOf(platform, plan.project);
  return startRun(engine, settings, {
    ...options,
    account,
    previousRunId: earlier.previousRunId,
    baselineRunId: baseline ?? earlier.baselineRunId,
    rejectedRows: list?.rejectedRows,
    ownership: async () => {
      const project = await projectFor(platform, plan, isSpotCheck);
      const within = {
        account,
        project: project?.name ?? null,
        projectId: project?.id,
        scheduleId,
      };
      return { ...within, region: project?.region ?? undefined, startedBy, isServed, isSpotCheck };
    },
  });
}
