import { z } from 'zod';
import { Journal } from '../crawl/journal.js';
import { accountOf, isSettled, projectIdOf, type RunRecord } from '../crawl/run/record.js';
import { RunStore } from '../crawl/run/store.js';
import type { Platform } from '../platform/ports.js';
import { overlay } from '../settings/layers.js';
import { InputError, parseInput, parseSettings } from '../settings/parse.js';
import { ANALYSIS_SETTINGS, SettingsObject, type SettingsInput } from '../settings/settings.js';
import { findProject } from './projects/projects.js';
import { Refusal } from './refusal.js';
import { assertNotArchived } from './retention/archive.js';
import { assertFullAudit, nudge, readRun } from './runs.js';

export const AnalysisSettings = z.strictObject(ANALYSIS_SETTINGS);

/** Those of the settings that act in the analysis. */
export function analysisSettingsIn(settings: SettingsInput): SettingsInput {
  const entries = Object.entries(settings);
  return Object.fromEntries(entries.filter(([key]) => Object.hasOwn(ANALYSIS_SETTINGS, key)));
}

async function projectsSettingsFor(platform: Platform, run: RunRecord): Promise<SettingsInput> {
  const id = projectIdOf(run);
  const project = id === null ? null : await findProject(platform, accountOf(run), { id });
  return project === null ? {} : AnalysisSettings.parse(analysisSettingsIn(project.settings));
}

/**
 * Has today's checks judge a run's stored facts, and replaces its result. Without `changes`, a
 * project's run takes the project's present settings for the analysis.
 */
export async function analyseAgain(
  platform: Platform,
  runId: string,
  changes: SettingsInput,
): Promise<RunRecord> {
  parseInput(SettingsObject, changes);
  const ofTheCrawl = Object.keys(changes).find((key) => !Object.hasOwn(ANALYSIS_SETTINGS, key));
  if (ofTheCrawl !== undefined) {
    const usable = Object.keys(ANALYSIS_SETTINGS).join(', ');
    throw new InputError(`${ofTheCrawl}: needs a new crawl. An analysis takes only ${usable}.`);
  }
  const old = await readRun(platform, runId);
  assertFullAudit(old, 'analysed again');
  assertNotArchived(old);
  const upper =
    Object.keys(changes).length > 0 ? changes : await projectsSettingsFor(platform, old);
  const settings = parseSettings(overlay(old.settings, upper));
  // Facts can expire before results do. That is better said now than by a failed analysis.
  await new Journal(platform.blobs, runId).firstDelta();
  const store = new RunStore(platform, runId);
  const run = isSettled(old) ? await store.apply({ type: 'analyse-again', settings }) : null;
  if (run === null) {
    throw new Refusal(
      'conflict',
      `Run ${runId} has not ended, so it cannot be analysed again yet.`,
    );
  }
  await nudge(platform, run);
  return run;
}
