import type { Finding } from '../../audit/rows.js';
import type { ShownFinding } from '../../report/html/model.js';

/** Only the referrers that its check names: the page's own view lists every link to it. */
export function asShown(finding: Omit<Finding, 'fixId'>): ShownFinding {
  const { linkedFrom: items = [], linkedFromCount: total = items.length } = finding.evidence;
  return { fixId: null, ...finding, referrers: { items, total } };
}
