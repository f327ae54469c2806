import path from 'node:path';
import { digestsOf } from '../../lib/changes/setting-digests.js';
import { storeSettingDigests } from '../../lib/changes/store.js';
import { writeResultFile } from '../../lib/results/write.js';
import { compareFiles } from '../../lib/service/comparison.js';
import { analyse, crawlOf } from '../audit/made-up-crawl.js';
import { pathOf } from '../support/loopback-audit.js';
import { scratchDir } from '../support/scratch.js';

export const CUT = { ending: { state: 'partial', stopReason: 'max-pages' } };

/** The result file of a made-up crawl. `edit` may change the analysis before it is written. */
export function resultOf(specs, { ending = {}, edit = (audit) => audit, ...options } = {}) {
  const crawl = crawlOf(specs, options);
  const file = path.join(scratchDir(), 'result.sqlite');
  const time = '2027-01-04T09:30:00.000Z';
  const run = {
    runId: 'run',
    state: 'completed',
    stopReason: null,
    stopMessage: null,
    startUrls: crawl.outline.startUrls,
    legs: 1,
    startedAt: time,
    endedAt: time,
    ...ending,
  };
  writeResultFile(file, run, edit(analyse(crawl)));
  storeSettingDigests(file, digestsOf(crawl.settings));
  return file;
}

export function withViews({ summary, changes: listed }) {
  const changes = [...listed];
  return {
    summary,
    changes,
    /** What became of the findings of one code, as `/path verdict`. */
    fateOf: (code) =>
      changes
        .filter((change) => change.code === code)
        .map(({ url, kind, reason }) =>
          [pathOf(url), kind.replace('finding-', ''), reason ?? []].flat().join(' '),
        ),
    urls: (kind) => changes.filter((change) => change.kind === kind).map(({ url }) => pathOf(url)),
    values: (kind) =>
      changes
        .filter((change) => change.kind === kind)
        .map(({ url, before, after }) => [pathOf(url), before, after]),
  };
}

/** Each side is a result file, or the specs of a made-up crawl. */
export function compared(before, after) {
  const fileOf = (side) => (typeof side === 'string' ? side : resultOf(side));
  return withViews(compareFiles(fileOf(before), fileOf(after)));
}
