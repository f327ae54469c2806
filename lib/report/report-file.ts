import type { ResultFile } from '../results/result-file.js';
import { renderDocument } from './html/document.js';
import { loadModel } from './html/load-model.js';
import type { ReportModel } from './html/model.js';

const MOST_BYTES = 20_000_000;
/** By then every list is empty. */
const MOST_HALVINGS = 14;

const half = <Item>(items: readonly Item[]) => items.slice(0, Math.floor(items.length / 2));

function halfOfItems<Group extends { items: readonly unknown[] }>(group: Group): Group {
  return { ...group, items: half(group.items) };
}

/** Totals stay, so each list still says how many it leaves out. */
function halved(model: ReportModel): ReportModel {
  const { changes, extraction } = model;
  return {
    ...model,
    fixes: model.fixes.map((fix) => ({ ...fix, shown: half(fix.shown) })),
    changes: changes && { ...changes, groups: changes.groups.map(halfOfItems) },
    findings: model.findings.map(halfOfItems),
    muted: model.muted.map(halfOfItems),
    canonicals: halfOfItems(model.canonicals),
    hreflang: halfOfItems(model.hreflang),
    extraction: {
      ...extraction,
      rules: extraction.rules.map((rule) => ({ ...rule, rows: half(rule.rows) })),
    },
    unread: model.unread.map(halfOfItems),
    skipped: model.skipped.map(halfOfItems),
    pages: half(model.pages),
  };
}

/** report.html. Each list has a cap of its own, and all are shortened where the sum is too much. */
export function reportFile(result: ResultFile): Buffer {
  let model = loadModel(result);
  for (let halvings = 0; ; halvings++) {
    const bytes = Buffer.from(renderDocument(model));
    if (bytes.length < MOST_BYTES || halvings === MOST_HALVINGS) return bytes;
    model = halved(model);
  }
}
