import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { countOf, formatNumber } from '../../audit/format.js';
import type { Columns } from '../../report/html/row-table.js';
import type { Data } from '../api/use-data.js';
import { withQuery } from '../router.js';
import { Pager, useCursor } from '../ui/pager.js';
import { Empty, Loaded } from '../ui/states.js';
import { Table, type Column } from '../ui/table.js';
import type { Listed, RowsOf } from './results.js';
import { useResult } from './run.js';

export const ROWS_A_PAGE = 50;
/** These always count their rows, or never, and refuse to be asked. */
const WITHOUT_TOTAL = new Set(['redirects', 'search', 'records']);

/** One page of a table, at the cursor that the address has under `cursorName`. */
export function useRows<Name extends keyof RowsOf>(name: Name, query: object, cursorName?: string) {
  const total = WITHOUT_TOTAL.has(name) ? undefined : true;
  const paging = { limit: ROWS_A_PAGE, total, cursor: useCursor(cursorName) };
  return useResult(name, { ...paging, ...query }, true) as Data<Listed<RowsOf[Name]>>;
}

interface ListingProps<Row> {
  data: Data<Listed<Row>>;
  /** What one row is, and what several are. */
  noun: readonly [one: string, many?: string];
  empty: readonly [title: string, whatNext: ComponentChildren];
  cursorName?: string;
}

export const NO_MATCH = ['Nothing matches', 'Change or clear the filters.'] as const;

function Listing<Row>(
  props: ListingProps<Row> & {
    children: (rows: Row[], pager: ComponentChildren) => ComponentChildren;
  },
) {
  const { data, noun, empty, cursorName = 'cursor', children } = props;
  const cursor = useCursor(cursorName);
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if ((top.current?.getBoundingClientRect().top ?? 0) < 0 && data.value)
      top.current?.scrollIntoView();
  }, [cursor]);
  // Rows kept from other filters would pass for the answer to these.
  const shown = data.error === undefined ? data : { ...data, value: undefined };
  return (
    <div class="stack" ref={top} aria-busy={data.isLoading}>
      <Loaded data={shown}>
        {({ items, nextCursor, total }) =>
          items.length === 0 ? (
            <Empty title={empty[0]}>
              <p>{empty[1]}</p>
            </Empty>
          ) : (
            children(
              items,
              <Pager nextCursor={nextCursor} name={cursorName}>
                {total !== undefined &&
                  (total > items.length ? `${formatNumber(items.length)} of ` : '') +
                    countOf(total, noun[0], noun[1])}
              </Pager>,
            )
          )
        }
      </Loaded>
      {data.error && cursor !== undefined && (
        <p>
          <a href={withQuery({ [cursorName]: null })}>Go to the first page</a>
        </p>
      )}
    </div>
  );
}

export function PagedTable<Row>(
  props: ListingProps<Row> & { label: string; columns: Column<Row>[]; scrolls?: boolean },
) {
  const { label, columns, scrolls = false, data } = props;
  return (
    <Listing {...props}>
      {(rows, pager) => (
        <Table label={label} columns={columns} rows={rows} busy={data.isLoading} stacks={!scrolls}>
          {pager}
        </Table>
      )}
    </Listing>
  );
}

export function PagedList<Row>(
  props: ListingProps<Row> & { children: (rows: Row[]) => ComponentChildren },
) {
  return (
    <Listing {...props}>
      {(rows, pager) => (
        <div class="card">
          <div class="listed">{props.children(rows)}</div>
          {pager}
        </div>
      )}
    </Listing>
  );
}

/** The columns of one of report.html's tables. Those named in `wide` wrap. */
export function asColumns<Row>(columns: Columns<Row>, wide: string[]): Column<Row>[] {
  return Object.entries(columns).map(([title, cell]) => {
    return { title, cell, kind: wide.includes(title) ? 'wide' : undefined };
  });
}
