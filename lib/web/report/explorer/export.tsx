import { useEffect, useMemo, useState } from 'preact/hooks';
import { formatNumber } from '../../../audit/format.js';
import { csvCell, csvLines } from '../../../report/csv.js';
import { useAction } from '../../api/use-action.js';
import { Button } from '../../ui/button.js';
import { saveBlob } from '../../ui/download.js';
import { Failure } from '../../ui/states.js';
import { readResult } from '../results.js';
import { useRun } from '../run.js';
import type { PageField } from './fields.js';

const ROWS_A_REQUEST = 1000;

/** Saves every page that `query` finds, in the chosen columns. Leaving the view stops it. */
export function ExportButton({ query, fields }: { query: object; fields: PageField[] }) {
  const { runId } = useRun();
  const [read, setRead] = useState(0);
  const controller = useMemo(() => new AbortController(), []);
  useEffect(() => () => controller.abort(), [controller]);
  const { run, isBusy, error } = useAction(async () => {
    const columns = Object.fromEntries(fields.map(({ title, value }) => [csvCell(title), value]));
    const parts: string[] = [];
    let count = 0;
    setRead(0);
    for (let cursor: string | null = ''; cursor !== null;) {
      const asked: object = { ...query, cursor, limit: ROWS_A_REQUEST };
      const { items, nextCursor } = await readResult(runId, 'pages', asked, controller.signal);
      const [header = '', ...lines] = csvLines(columns, items);
      parts.push(cursor === '' ? header : '', lines.join(''));
      setRead((count += items.length));
      cursor = nextCursor;
    }
    saveBlob(parts, 'pages-filtered.csv');
  });
  return (
    <>
      <Button busy={isBusy} onClick={run}>
        {isBusy ? `Read ${formatNumber(read)}…` : 'Export CSV'}
      </Button>
      <Failure error={error} />
    </>
  );
}
