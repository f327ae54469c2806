import type { ResultFile } from '../../results/result-file.js';
import { kindsIn, type ChangesModel } from './changes.js';

const ROWS_PER_KIND = 100;

/** Null for a run without a baseline. */
export function loadChanges(result: ResultFile): ChangesModel | null {
  const summary = result.summary().changes;
  if (summary === undefined) return null;
  const groups = kindsIn(summary).map((kind) => ({
    kind,
    items: result.changesOf(kind, ROWS_PER_KIND),
    total: summary.counts[kind],
  }));
  const titles = new Map(result.checks().map(({ code, title }) => [code, title]));
  return { summary, groups, titles };
}
