import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { CheckInfo } from '../../audit/rows.js';
import type { Surroundings } from '../../report/html/surroundings.js';
import type { Breakdown } from '../../results/breakdown.js';
import type { Summary } from '../../results/summary.js';
import type { FullSummary } from '../../service/calls/status.js';
import { queryString } from '../api/client.js';
import { useData } from '../api/use-data.js';
import { auditPath } from '../paths.js';
import { readResult, type Answers } from './results.js';

/** What every view of one audit's report is given. */
export interface Run {
  runId: string;
  audit: FullSummary;
  summary: Summary;
  /** Changes when the audit has been analysed again. */
  edition: string;
  /** Tells the report that a new analysis has been asked for. */
  onAnalysing: () => void;
}

export interface Outline {
  checks: ReadonlyMap<string, CheckInfo>;
  breakdown: Breakdown;
}

export const RunContext = createContext<Run | null>(null);
export const OutlineContext = createContext<Outline | null>(null);
export const useRun = () => useContext(RunContext) as Run;
/** Only in the views of a full audit whose tables can be read. */
export const useOutline = () => useContext(OutlineContext) as Outline;

export function viewHref(runId: string, view = '', query: object = {}): string {
  return `${auditPath(runId)}${view && `/${view}`}${queryString(query)}`;
}

export function useHref() {
  const { runId } = useRun();
  return (view?: string, query?: object) => viewHref(runId, view, query);
}

/** With `keep`, the old answer stays while that to a new query loads. */
export function useResult<Name extends keyof Answers>(name: Name, query: object, keep = false) {
  const { runId, edition } = useRun();
  const load = (signal: AbortSignal) => readResult(runId, name, query, signal);
  return useData<Answers[Name]>(load, [runId, edition, name, query], { keep });
}

const VIEW_OF_FILE: Record<string, string> = {
  'findings.csv': 'findings',
  'fixes.csv': 'fixes',
  'pages.csv': 'pages',
  'skipped.ndjson': 'coverage',
};

export function surroundingsOf(runId: string): Surroundings {
  return {
    pageHref: (url) => viewHref(runId, 'page', { url }),
    rowsHref: (file, filter) => viewHref(runId, VIEW_OF_FILE[file] ?? 'downloads', filter),
  };
}

/** While an audit is analysed again, only its stop reason tells how it ended. */
export function summaryOf(audit: FullSummary): Summary {
  const { state, stopReason, project } = audit;
  const ended = stopReason === null ? 'completed' : 'partial';
  return {
    ...audit,
    state: audit.progress === null ? (state as Summary['state']) : ended,
    project: project ?? undefined,
  };
}
