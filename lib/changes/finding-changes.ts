import type { CheckInfo, Finding } from '../audit/rows.js';
import type { Change } from '../results/change-rows.js';
import { narrowed, FINDINGS, MUTED } from '../results/schema.js';
import { streamRows } from '../results/select.js';
import { originOf } from '../scope/url.js';
import { changeOf } from './change.js';
import { GIVES_WAY_TO } from './grounds.js';
import type { RunView } from './run-view.js';
import { whyNotRechecked, whyUnseenBefore, type Outlook } from './sight.js';

interface Unmatched {
  check: CheckInfo;
  findings: [Finding, ...Finding[]];
}

/** A muted finding is still there, so neither muting nor unmuting is a change. */
function pairsOf(view: RunView): Set<string> {
  const pairs = new Set<string>();
  for (const table of [narrowed(FINDINGS, ['code', 'url']), narrowed(MUTED, ['code', 'url'])]) {
    for (const { code, url } of streamRows(view.file.database, table)) {
      pairs.add(`${code} ${view.keyOf(url)}`);
    }
  }
  return pairs;
}

/** Under this code, or under one that reports the same fault in its place. */
function isReported(view: RunView, pairs: ReadonlySet<string>, code: string, key: string): boolean {
  if ([code, ...(GIVES_WAY_TO[code] ?? [])].some((each) => pairs.has(`${each} ${key}`)))
    return true;
  if (code !== 'PAGE_NOINDEX' || !pairs.has(`SITE_NOINDEX ${originOf(key)}/`)) return false;
  return view.at(key)?.status === 200 && view.at(key)?.page?.indexable === false;
}

/** The findings of each pair of code and URL that the other run lacks, the gravest first. */
function unmatched({ own, other }: Outlook): Iterable<Unmatched> {
  const theirs = pairsOf(other);
  const byPair = new Map<string, Unmatched>();
  for (const finding of own.file.findings()) {
    const check = own.checks.get(finding.code);
    const key = own.keyOf(finding.url);
    if (check === undefined || check.nature === 'timing') continue;
    if (isReported(other, theirs, check.code, key)) continue;
    const pair = `${check.code} ${key}`;
    const known = byPair.get(pair);
    if (known === undefined) byPair.set(pair, { check, findings: [finding] });
    else known.findings.push(finding);
  }
  return byPair.values();
}

/** `outlook` is from the later run. A pair is new when any of its findings is. */
export function* appearedFindings(outlook: Outlook): Generator<Change> {
  for (const { check, findings } of unmatched(outlook)) {
    const reasons = findings.map((finding) => whyUnseenBefore(outlook, finding, check));
    const at = Math.max(reasons.indexOf(null), 0);
    const [{ url, code, severity, evidence }, reason] = [findings[at] ?? findings[0], reasons[at]];
    const kind = reason === null ? 'finding-new' : 'finding-first-checked';
    yield changeOf(kind, url, { code, severity, after: evidence, reason });
  }
}

/** `outlook` is from the earlier run. A pair is resolved when all of its findings are. */
export function* vanishedFindings(outlook: Outlook): Generator<Change> {
  for (const { check, findings } of unmatched(outlook)) {
    const [{ url, code, severity, evidence }] = findings;
    const reasons = findings.map((finding) => whyNotRechecked(outlook, finding, check));
    const reason = reasons.find((each) => each !== null) ?? null;
    const kind = reason === null ? 'finding-resolved' : 'finding-not-rechecked';
    yield changeOf(kind, outlook.own.moved(url), { code, severity, before: evidence, reason });
  }
}
