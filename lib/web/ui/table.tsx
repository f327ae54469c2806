import type { ComponentChildren } from 'preact';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /** `number` aligns right, `wide` takes the spare width and wraps, `buttons` hides the title. */
  kind?: 'number' | 'wide' | 'buttons';
  /** Makes the title a button. */
  onSort?: () => void;
  sorted?: 'ascending' | 'descending';
}

interface TableProps<Row> {
  /** Names it for a screen reader. */
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  keyOf?: (row: Row) => string | number;
  busy?: boolean;
  /** On a phone each row becomes a block, where otherwise the table scrolls sideways. */
  stacks?: boolean;
  /** Under the rows, such as a pager. */
  children?: ComponentChildren;
}

function Heading<Row>({ title, kind, onSort, sorted }: Column<Row>) {
  const text = kind === 'buttons' ? <span class="unseen">{title}</span> : title;
  return (
    <th scope="col" class={kind} aria-sort={sorted}>
      {onSort ? (
        <button type="button" onClick={onSort}>
          {text}
        </button>
      ) : (
        text
      )}
    </th>
  );
}

export function Table<Row>({
  label,
  columns,
  rows,
  keyOf,
  busy,
  stacks,
  children,
}: TableProps<Row>) {
  return (
    <div class="card table-card" aria-busy={busy}>
      <div class="scroller" role="group" aria-label={label} tabIndex={0}>
        <table class={stacks ? 'table stacks' : 'table'} aria-label={label}>
          <thead>
            <tr>
              {columns.map((column) => (
                <Heading key={column.title} {...column} />
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={keyOf?.(row) ?? index}>
                {columns.map(({ title, kind, cell }) => (
                  <td key={title} class={kind} data-title={title}>
                    {cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {children}
    </div>
  );
}
