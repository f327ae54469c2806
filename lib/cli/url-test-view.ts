import { describeAdmission, describeSkip } from '../report/skip-wording.js';
import type { UrlTest } from '../scope/dry-run.js';

function reasonOf(test: UrlTest): string {
  if (test.skip === null) return describeAdmission(test);
  return describeSkip({ detail: null, setting: null, sameAs: null, ...test.skip });
}

/** The verdict first, so that a script can cut it out. */
export function describeUrlTest(test: UrlTest): string {
  const rewritten = test.rewritten === test.url ? '' : ` -> ${test.rewritten}`;
  return `${test.verdict} ${test.url}${rewritten}: ${reasonOf(test)}`;
}
