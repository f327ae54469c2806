import type { ComponentChildren } from 'preact';

/** By heading, what each column shows of a row. */
export type Columns<Row> = Record<string, (row: Row) => ComponentChildren>;

/** It scrolls sideways where it does not fit. */
export function RowTable<Row>(props: { label: string; columns: Columns<Row>; rows: Row[] }) {
  const { label, columns, rows } = props;
  return (
    <div class="scroller" role="region" aria-label={`Table: ${label}`} tabIndex={0}>
      <table class="signals">
        <thead>
          <tr>
            {Object.keys(columns).map((heading) => (
              <th scope="col">{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {Object.values(columns).map((cell) => (
                <td>{cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
