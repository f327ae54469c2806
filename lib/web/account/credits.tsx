import { formatNumber } from '../../audit/format.js';
import { Figure } from '../../report/html/overview.js';
import { api, type Reply } from '../api/client.js';
import { useMe } from '../api/me.js';
import { useData } from '../api/use-data.js';
import { auditPath } from '../paths.js';
import { Page, Section } from '../ui/page.js';
import { Pager, useCursor } from '../ui/pager.js';
import { Callout, Loaded, NoneYet } from '../ui/states.js';
import { Table, type Column } from '../ui/table.js';
import { Time } from '../ui/time.js';

type Entry = Reply<'GET /credits/ledger'>['items'][number];

const amountOf = (credits: number | null) =>
  credits === null ? 'Unlimited' : formatNumber(credits);

const COLUMNS: Column<Entry>[] = [
  {
    title: 'Entry',
    kind: 'wide',
    cell: (entry) =>
      entry.kind === 'charge' ? (
        <a href={auditPath(entry.runId)}>Audit {entry.runId}</a>
      ) : (
        'The operator set the balance'
      ),
  },
  { title: 'Time', cell: ({ at }) => <Time at={at} /> },
  {
    title: 'Credits',
    kind: 'number',
    cell: (entry) =>
      entry.kind === 'charge'
        ? `−${entry.credits}`
        : `Set to ${amountOf(entry.balance).toLowerCase()}`,
  },
];

function Ledger() {
  const cursor = useCursor();
  const data = useData(
    (signal) => api('GET /credits/ledger', { query: { cursor, limit: 25 }, signal }),
    [cursor],
    { keep: true },
  );
  return (
    <Section title="Ledger">
      <Loaded data={data}>
        {({ items, nextCursor }) =>
          items.length === 0 ? (
            <NoneYet title="Nothing was charged yet">
              Each audit that uses a credit is listed here.
            </NoneYet>
          ) : (
            <Table label="Ledger" stacks columns={COLUMNS} rows={items}>
              <Pager nextCursor={nextCursor} />
            </Table>
          )
        }
      </Loaded>
    </Section>
  );
}

export function Credits() {
  const { projectId } = useMe();
  const data = useData((signal) => api('GET /credits', { signal }), []);
  return (
    <Page
      title="Credits"
      lead="A completed or partial audit costs one. One that fails or is cancelled is free."
    >
      <Loaded data={data}>
        {({ available, balance, held, spent }) => (
          <>
            {available === 0 && (
              <Callout tone="warning">
                No audit can start, scheduled ones included. Ask whoever runs Legwork for more
                credits.
              </Callout>
            )}
            <dl class="card health four">
              <Figure
                label="Available"
                value={amountOf(available)}
                note="audits you can start"
                tone={available === 0 ? 'error' : undefined}
              />
              <Figure label="Held" value={amountOf(held)} note="by audits under way" />
              <Figure label="Balance" value={amountOf(balance)} note="set by the operator" />
              <Figure label="Spent" value={amountOf(spent)} note="in all" />
            </dl>
          </>
        )}
      </Loaded>
      {projectId === null ? (
        <Ledger />
      ) : (
        <p class="muted">
          The ledger names other projects' audits, so it needs a key for the whole account.
        </p>
      )}
    </Page>
  );
}
