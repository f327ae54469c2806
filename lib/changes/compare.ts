import { countOf } from '../audit/format.js';
import {
  CHANGE_KINDS,
  type Change,
  type ChangeKind,
  type ChangeSummary,
  type ComparedRun,
} from '../results/change-rows.js';
import type { ResultFile } from '../results/result-file.js';
import { narrowed, PAGES, ROBOTS } from '../results/schema.js';
import { streamRows } from '../results/select.js';
import { Absence } from './absence.js';
import { ChangeList, KINDS } from './change-list.js';
import { changeOf } from './change.js';
import { appearedFindings, vanishedFindings } from './finding-changes.js';
import { moverOf, originMapOf } from './origin-map.js';
import { pageChanges } from './page-changes.js';
import { Pairs } from './pairs.js';
import { barredIn, robotsChanges } from './robots-changes.js';
import { RunView } from './run-view.js';
import { differingSettings, THRESHOLD_PREFIX } from './setting-digests.js';
import type { Outlook } from './sight.js';
import { limitOf, mayHaveMissedLinks, whyUrlSetsDiffer } from './url-set.js';

export interface Comparison {
  summary: ChangeSummary;
  /** By kind, then findings by importance and the rest in crawl order. */
  changes: ChangeList;
}

function outlooksOf(before: RunView, after: RunView, differing: ReadonlySet<string>) {
  const [gone, come] = [
    new Absence(before, after, differing),
    new Absence(after, before, differing),
  ];
  const [early, late] = [limitOf(before), limitOf(after)];
  // Under one limit, a new page pushes an old one out. That is no other sample.
  const isCutAlike =
    early !== null && early === late && before.summary.pagesCrawled === after.summary.pagesCrawled;
  const shared = {
    differing,
    hasSameSample: () => isCutAlike || (gone.isCovered && come.isCovered),
  };
  return {
    forward: {
      ...shared,
      own: before,
      other: after,
      absence: gone,
      otherMissedLinks: mayHaveMissedLinks(after, before, differing),
    },
    back: {
      ...shared,
      own: after,
      other: before,
      absence: come,
      otherMissedLinks: mayHaveMissedLinks(before, after, differing),
    },
  };
}

/** The pages of one run that the site did not offer to the other. */
function* pagesOnlyIn({ own, absence }: Outlook, kind: ChangeKind): Generator<Change> {
  const table = narrowed(PAGES, ['url', 'status', 'indexable', 'foundOn']);
  for (const { url, ...page } of streamRows(own.file.database, table)) {
    if (!absence.isRealFor(own.keyOf(url))) continue;
    yield changeOf(kind, own.moved(url), kind === 'url-added' ? { after: page } : { before: page });
  }
}

function* barChanges(before: RunView, after: RunView): Generator<Change> {
  const [open, barred] = ['indexable', 'robots-disallowed'];
  for (const url of barredIn(after, before)) {
    yield changeOf('indexability', url, { before: open, after: barred });
  }
  for (const url of barredIn(before, after)) {
    yield changeOf('indexability', url, { before: barred, after: open });
  }
}

/** Such as those that only a page with a server error links to. */
function pagesInDoubt({ own, other, absence }: Outlook): number {
  let count = 0;
  for (const [key, { page, foundOn }] of own.entries()) {
    if (page && foundOn !== null && !other.at(key) && !absence.isRealFor(key)) count++;
  }
  return count;
}

function* notesOn(forward: Outlook, back: Outlook, urlSetsDiffer: string | null) {
  const { own: before, other: after, differing } = forward;
  const inDoubt = urlSetsDiffer === null ? pagesInDoubt(forward) + pagesInDoubt(back) : 0;
  if (urlSetsDiffer !== null) {
    yield `Added and removed URLs were not compared, as ${urlSetsDiffer}.`;
  } else if (inDoubt > 0) {
    yield `Neither added nor removed: ${countOf(inDoubt, 'URL')} behind a page or sitemap that one run could not read.`;
  }
  if (!before.file.holds(ROBOTS) || !after.file.holds(ROBOTS)) {
    yield 'robots.txt was not compared, as one result is from a release that did not keep it.';
  }
  const judging = [...differing].filter(
    (name) => name.startsWith(THRESHOLD_PREFIX) || name === 'userAgent',
  );
  if (judging.length > 0) {
    yield `The runs differ in ${judging.join(', ')}, so some changes may not be the site's.`;
  }
}

function comparedRun({ summary }: RunView): ComparedRun {
  const { runId, site, endedAt, pagesCrawled, pagesIndexable, score } = summary;
  return { runId, site, endedAt, pagesCrawled, pagesIndexable, score };
}

function countsOf(findings: Iterable<Change>) {
  const byCode: Record<string, number> = {};
  const bySeverity = { error: 0, warning: 0, notice: 0 };
  for (const { code, severity } of findings) {
    if (code !== null) byCode[code] = (byCode[code] ?? 0) + 1;
    if (severity !== null) bySeverity[severity]++;
  }
  return { byCode, bySeverity };
}

/** How many pages were indexable only in this run, and really so. */
function indexableOnlyIn(view: RunView, changes: ChangeList, side: 'before' | 'after'): number {
  const ids = new Set<number>();
  const note = ({ url }: Change) => {
    const page = view.at(view.keyOf(url))?.page;
    if (page?.indexable) ids.add(page.id);
  };
  for (const change of changes.of(side === 'before' ? 'url-removed' : 'url-added')) note(change);
  for (const change of changes.of('indexability')) if (change[side] === 'indexable') note(change);
  return ids.size;
}

function tally(before: RunView, after: RunView, changes: ChangeList) {
  const fresh = countsOf(changes.of('finding-new'));
  const counts = Object.fromEntries(KINDS.map((kind) => [kind, changes.countOf(kind)]));
  return {
    before: comparedRun(before),
    after: comparedRun(after),
    total: CHANGE_KINDS.reduce((sum, kind) => sum + changes.countOf(kind), 0),
    counts: counts as ChangeSummary['counts'],
    newByCode: fresh.byCode,
    newBySeverity: fresh.bySeverity,
    resolvedByCode: countsOf(changes.of('finding-resolved')).byCode,
    indexable: {
      lost: indexableOnlyIn(before, changes, 'before'),
      gained: indexableOnlyIn(after, changes, 'after'),
    },
  };
}

/** What changed between two runs, and what only one of them could see. */
export function compareResults(beforeFile: ResultFile, afterFile: ResultFile): Comparison {
  const originMap = originMapOf(beforeFile, afterFile);
  const [before, after] = [new RunView(beforeFile, moverOf(originMap)), new RunView(afterFile)];
  const differing = differingSettings(beforeFile, afterFile);
  const { forward, back } = outlooksOf(before, after, differing);
  const urlSetsDiffer = whyUrlSetsDiffer(before, after, differing);
  const urlsCompared = urlSetsDiffer === null;

  const changes = new ChangeList();
  const pairs = { before: new Pairs(before), after: new Pairs(after) };
  for (const found of [
    robotsChanges(before, after),
    appearedFindings(back, { own: pairs.after, other: pairs.before }),
    vanishedFindings(forward, { own: pairs.before, other: pairs.after }),
    pageChanges(before, after),
    barChanges(before, after),
    urlsCompared ? pagesOnlyIn(back, 'url-added') : [],
    urlsCompared ? pagesOnlyIn(forward, 'url-removed') : [],
  ]) {
    for (const change of found) changes.add(change);
  }
  const notes = [...notesOn(forward, back, urlSetsDiffer)];
  return {
    summary: { ...tally(before, after, changes), urlsCompared, originMap, notes },
    changes,
  };
}
