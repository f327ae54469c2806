import { formatNumber, clip, formatDate } from '../../audit/format.js';
import type { ChangeList } from '../../changes/change-list.js';
import {
  BLIND_WORDING,
  changesInBrief,
  countedKind,
  KIND_WORDING,
  migrationInBrief,
  robotsDiffOf,
  valueInWords,
} from '../../report/change-wording.js';
import {
  CHANGE_KINDS,
  UNDECIDED_KINDS,
  type Change,
  type ChangeSummary,
  type ComparedRun,
} from '../../results/change-rows.js';
import type { Summary } from '../../results/summary.js';

const CODES_SHOWN = 5;
const ROWS_SHOWN = 20;
const VALUE_LENGTH = 120;

function newCodeLines({ newByCode }: ChangeSummary): string[] {
  const codes = Object.entries(newByCode);
  const lines = codes
    .slice(0, CODES_SHOWN)
    .map(([code, count]) => `${String(count).padStart(7)}  new: ${code}`);
  const more = codes.length - CODES_SHOWN;
  return more > 0 ? [...lines, `         and ${more} more in the report`] : lines;
}

/** The lines that an audit's summary gives to its changes and to a migration check. */
export function describeChanges({ changes, migration }: Summary): string[] {
  if (migration !== undefined) return [`Migration of ${migrationInBrief(migration)}.`];
  if (changes === undefined) return [];
  const undecided = UNDECIDED_KINDS.filter((kind) => changes.counts[kind] > 0);
  return [
    `Since run ${changes.before.runId}: ${changesInBrief(changes)}.`,
    ...newCodeLines(changes),
    ...undecided.map((kind) => `  ${countedKind(kind, changes.counts[kind])}.`),
    ...changes.notes.map((note) => `  ${note}`),
  ];
}

function describeRow(change: Change): string {
  const { kind, url, code, severity, name, before, after, reason } = change;
  if (kind === 'url-added' || kind === 'url-removed') return url;
  if (kind === 'robots-txt') return [url, ...robotsDiffOf(change)].join('\n    ');
  if (code !== null) {
    const why = reason === null ? '' : ` (${BLIND_WORDING[reason]})`;
    return `${(severity ?? '').padEnd(7)}  ${code}  ${url}${why}`;
  }
  const isProse = kind === 'title' || kind === 'extracted';
  const values = [before, after].map((value) =>
    isProse && value !== null ? clip(JSON.stringify(value), VALUE_LENGTH) : valueInWords(value),
  );
  return `${url}  ${name === null ? '' : `${name}: `}${values.join(' → ')}`;
}

function describeRun({ runId, site, endedAt, pagesCrawled, score }: ComparedRun): string {
  return `${runId}  ${site}  ${formatDate(endedAt)}  pages ${pagesCrawled}, score ${score ?? 'none'}`;
}

export function describeComparison(summary: ChangeSummary, changes: ChangeList): string {
  const { before, after, originMap, notes, counts } = summary;
  const sections = [...CHANGE_KINDS, ...UNDECIDED_KINDS].flatMap((kind) => {
    if (counts[kind] === 0) return [];
    const rows: Change[] = [];
    for (const change of changes.of(kind)) if (rows.push(change) === ROWS_SHOWN) break;
    const more = counts[kind] - rows.length;
    return [
      `\n${KIND_WORDING[kind][0]} (${formatNumber(counts[kind])})`,
      ...rows.map((change) => `  ${describeRow(change)}`),
      ...(more > 0 ? [`  and ${formatNumber(more)} more; --json lists them all`] : []),
    ];
  });
  return [
    `Before: ${describeRun(before)}`,
    `After:  ${describeRun(after)}`,
    ...(originMap === null
      ? []
      : [`URLs on ${originMap.before} are read as on ${originMap.after}.`]),
    summary.total === 0 ? 'No changes.' : `Changes: ${changesInBrief(summary)}.`,
    ...notes,
    ...sections,
  ].join('\n');
}
