import path from 'node:path';
import { formatNumber } from '../audit/format.js';
import type { Trap } from '../facts/crawl.js';
import type { SegmentSummary, Summary } from '../results/summary.js';
import type { Settings } from '../settings/settings.js';
import { describeChanges } from './diff/view.js';
import { flagFor } from './flags.js';
import { counted, duration, shellWord } from './terminal.js';

const TOP_TRAPS = 5;

const TRAP_NAMES: Record<Trap['kind'], string> = {
  calendar: 'a calendar',
  'repeated-segments': 'repeating path segments',
  'session-id': 'session ids',
  parameters: 'query parameters',
  'endless-chain': 'an endless chain of pages',
};

function describeSegment({ name, pages, indexable, errors, warnings }: SegmentSummary): string {
  const found = `${counted(errors, 'error')}, ${counted(warnings, 'warning')}`;
  return `Segment ${name}: ${counted(pages, 'page')}, ${formatNumber(indexable)} indexable, ${found}.`;
}

function describeTrap(trap: Trap, { removeParams }: Settings): string {
  const { setting, value } = trap.remedy;
  // The flag replaces the list, so it has to repeat what the run removed already.
  const whole = setting === 'removeParams' ? [...removeParams, value].join(',') : value;
  const example = trap.examples.length > 0 ? `, such as ${trap.examples[0]}` : '';
  const behindNofollow =
    trap.urlsNofollow === undefined ? '' : `, ${trap.urlsNofollow} behind nofollow`;
  const left = `${formatNumber(trap.urlsSkipped)} left out${behindNofollow}`;
  return (
    `Trap: ${TRAP_NAMES[trap.kind]}${example} (${counted(trap.urlsCrawled, 'URL')} crawled, ${left}).\n` +
    `  To keep them out: ${flagFor(setting)} ${shellWord(whole)}`
  );
}

function describeFixes({ topFixes, fixCount }: Summary): string[] {
  if (topFixes.length === 0) return [];
  const more = fixCount - topFixes.length;
  return [
    'Top fixes:',
    ...topFixes.map(
      ({ fixId, severity, title, code, where }) =>
        `  ${fixId}. ${severity.padEnd(7)}  ${title} (${code})\n${' '.repeat(14)}${where}`,
    ),
    ...(more > 0 ? [`  and ${formatNumber(more)} more in the report`] : []),
  ];
}

export function describeSummary(summary: Summary, settings: Settings, outDir: string): string {
  const { state, score, coverage, findingsBySeverity: found, traps, slowness } = summary;
  const took = duration(Date.parse(summary.endedAt) - Date.parse(summary.startedAt));
  const report = `Report: ${path.join(outDir, 'report.html')}`;
  if (state === 'failed') return `Audit failed: no start URL can be crawled.\n${report}`;

  const nofollow = coverage.skippedByReason.nofollow ?? 0;
  return [
    `Audit ${state}: ${counted(summary.pagesCrawled, 'page')} in ${took} and ${counted(summary.legs, 'leg')}, ` +
      `${coverage.percent}% of the ${formatNumber(coverage.pagesKnown)} known.`,
    summary.stopMessage,
    coverage.pagesUnread > 0 &&
      `${counted(coverage.pagesUnread, 'page')} could not be read; the report names them.`,
    summary.pagesCarriedOver > 0 &&
      `${counted(summary.pagesCarriedOver, 'page')} came from the last run, not re-checked: the sitemap says that nothing changed.`,
    nofollow > summary.pagesCrawled &&
      `${counted(nofollow, 'page')} with only nofollow links were left out; --follow-nofollow crawls them.`,
    `${score === null ? 'No score' : `Score ${score}/100`}: ${counted(found.error, 'error')}, ` +
      `${counted(found.warning, 'warning')}, ${counted(found.notice, 'notice')}.`,
    summary.findingsMuted > 0 &&
      `${counted(summary.findingsMuted, 'finding')} muted; the report gives the reasons.`,
    ...describeFixes(summary),
    ...describeChanges(summary),
    ...summary.segments.map(describeSegment),
    ...traps.slice(0, TOP_TRAPS).map((trap) => describeTrap(trap, settings)),
    traps.length > TOP_TRAPS && `  and ${traps.length - TOP_TRAPS} more traps in the report`,
    ...summary.notes.map((note) => `Note: ${note}`),
    slowness !== null && `Time: ${slowness.advice}`,
    report,
  ]
    .filter((line) => typeof line === 'string')
    .join('\n');
}
