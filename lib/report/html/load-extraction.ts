import { clip } from '../../audit/format.js';
import { firstPdfs, pagesOfRule } from '../../results/extraction-queries.js';
import type { ResultFile } from '../../results/result-file.js';
import type { Summary } from '../../results/summary.js';
import { cellOf } from '../extraction-columns.js';
import { rulesOf, type ExtractionModel } from './extraction.js';

const ROWS = { inAll: 400, aRule: 50, pdfs: 100 };
const KEPT_LENGTH = 400;

export function loadExtraction(result: ResultFile, summary: Summary): ExtractionModel {
  const rules = rulesOf(summary);
  const limit = Math.min(ROWS.aRule, Math.ceil(ROWS.inAll / rules.length));
  const rowsOf = (rule: (typeof rules)[number]) =>
    pagesOfRule(result, rule, limit).map(({ url, extracted, matches, extractionProblems }) => ({
      url,
      value: clip(
        String(cellOf(rule.of === 'match' ? matches : extracted, rule.name) ?? ''),
        KEPT_LENGTH,
      ),
      problem: extractionProblems?.find(({ of, name }) => of === rule.of && name === rule.name),
    }));
  return {
    rules: rules.map((rule) => ({
      ...rule,
      rows: rule.pages + rule.problems > 0 ? rowsOf(rule) : [],
    })),
    pdfs: summary.pdfs === undefined ? [] : firstPdfs(result, ROWS.pdfs),
  };
}
