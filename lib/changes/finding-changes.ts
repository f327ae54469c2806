import type { CheckInfo, Finding } from '../audit/rows.js';
import type { Change } from '../results/change-rows.js';
import { originOf } from '../scope/url.js';
import { changeOf } from './change.js';
import { GIVES_WAY_TO } from './grounds.js';
import type { Pairs } from './pairs.js';
import type { RunView } from './run-view.js';
import { whyNotRechecked, whyUnseenBefore, type Outlook } from './sight.js';

interface Unmatched {
  check: CheckInfo;
  findings: [Finding, ...Finding[]];
  /** How many more of them are to come. */
  awaited: number;
}

type PairsOfBoth = Record<'own' | 'other', Pairs>;

/** Under this code, or under one that reports the same fault in its place. */
function isReported(view: RunView, pairs: Pairs, code: string, key: string): boolean {
  if ([code, ...(GIVES_WAY_TO[code] ?? [])].some((each) => pairs.has(each, key))) return true;
  if (code !== 'PAGE_NOINDEX' || !pairs.has('SITE_NOINDEX', `${originOf(key)}/`)) return false;
  return view.at(key)?.status === 200 && view.at(key)?.page?.indexable === false;
}

/** The findings of each pair of code and URL that the other run lacks, the gravest first. */
function* unmatched({ own, other }: Outlook, pairs: PairsOfBoth): Generator<Unmatched> {
  const incomplete = new Map<string, Unmatched>();
  // A pair's findings mostly follow each other, so few wait here for their turn.
  let waiting: Unmatched[] = [];
  let given = 0;
  for (const finding of own.file.findings()) {
    const check = own.checks.get(finding.code);
    const key = own.keyOf(finding.url);
    if (check === undefined || check.nature === 'timing') continue;
    if (isReported(other, pairs.other, check.code, key)) continue;
    const pair = `${check.code} ${key}`;
    let known = incomplete.get(pair);
    if (known === undefined) {
      known = { check, findings: [finding], awaited: pairs.own.countOf(check.code, key) };
      waiting.push(known);
    } else {
      known.findings.push(finding);
    }
    if (--known.awaited > 0) incomplete.set(pair, known);
    else incomplete.delete(pair);
    for (let next = waiting[given]; next?.awaited === 0; next = waiting[++given]) yield next;
    if (given === waiting.length) [waiting, given] = [[], 0];
  }
}

/** `outlook` is from the later run. A pair is new when any of its findings is. */
export function* appearedFindings(outlook: Outlook, pairs: PairsOfBoth): Generator<Change> {
  for (const { check, findings } of unmatched(outlook, pairs)) {
    const reasons = findings.map((finding) => whyUnseenBefore(outlook, finding, check));
    const at = Math.max(reasons.indexOf(null), 0);
    const [{ url, code, severity, evidence }, reason] = [findings[at] ?? findings[0], reasons[at]];
    const kind = reason === null ? 'finding-new' : 'finding-first-checked';
    yield changeOf(kind, url, { code, severity, after: evidence, reason });
  }
}

/** `outlook` is from the earlier run. A pair is resolved when all of its findings are. */
export function* vanishedFindings(outlook: Outlook, pairs: PairsOfBoth): Generator<Change> {
  for (const { check, findings } of unmatched(outlook, pairs)) {
    const [{ url, code, severity, evidence }] = findings;
    const reasons = findings.map((finding) => whyNotRechecked(outlook, finding, check));
    const reason = reasons.find((each) => each !== null) ?? null;
    const kind = reason === null ? 'finding-resolved' : 'finding-not-rechecked';
    yield changeOf(kind, outlook.own.moved(url), { code, severity, before: evidence, reason });
  }
}
