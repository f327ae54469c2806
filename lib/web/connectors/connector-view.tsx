import { formatNumber } from '../../audit/format.js';
import { api } from '../api/client.js';
import { useMe } from '../api/me.js';
import type { Connector } from '../api/types.js';
import { useAction } from '../api/use-action.js';
import { useData } from '../api/use-data.js';
import { connectorPath, connectorsPath } from '../paths.js';
import { navigate, withQuery } from '../router.js';
import { Button } from '../ui/button.js';
import { ConfirmDialog, DialogButton } from '../ui/dialog.js';
import { DownloadButton } from '../ui/download.js';
import { Section } from '../ui/page.js';
import { Pager, useCursor } from '../ui/pager.js';
import { Callout, Empty, Failure, Loaded } from '../ui/states.js';
import { formatTime } from '../ui/time.js';
import { EntityTable } from './entity-table.js';

const FILES = [
  ['entities.csv', 'Download CSV'],
  ['entities.jsonl', 'Download JSON Lines'],
] as const;

type Named = Record<'project' | 'connector', string>;

export function countsInWords({ counts }: NonNullable<Connector['latest']>): string {
  const parts = Object.entries(counts).filter(([, count]) => count > 0);
  return (
    parts
      .map(
        ([change, count]) =>
          `${formatNumber(count)} ${change.replace('not-rechecked', 'not re-checked')}`,
      )
      .join(', ') || 'No entities'
  );
}

function Entities({ params, number }: { params: Named; number: number }) {
  const cursor = useCursor();
  const data = useData(
    (signal) =>
      api('GET /projects/{project}/connectors/{connector}/entities', {
        params,
        query: { cursor, limit: 25 },
        signal,
      }),
    [params, number, cursor],
    { keep: true },
  );
  return (
    <Loaded data={data}>
      {({ items, nextCursor }) =>
        items.length === 0 ? (
          <Empty title="It found no entities">
            <p>Edit it, and use the preview to find patterns and selectors that match.</p>
          </Empty>
        ) : (
          <EntityTable entities={items}>
            <Pager nextCursor={nextCursor} />
          </EntityTable>
        )
      }
    </Loaded>
  );
}

export function ConnectorView({
  project,
  connector,
  onChanged,
}: {
  project: string;
  connector: Connector;
  onChanged: () => void;
}) {
  const { name, latest, isRunning, failure } = connector;
  const { readOnly } = useMe();
  const params = { project, connector: name };
  const start = useAction(async () => {
    await api('POST /projects/{project}/connectors/{connector}/run', { params });
    navigate(withQuery({ cursor: null }), { replace: true });
    onChanged();
  });
  const remove = async () => {
    await api('DELETE /projects/{project}/connectors/{connector}', { params });
    onChanged();
    navigate(connectorsPath(project), { replace: true });
  };
  const actions = (
    <>
      {latest !== null &&
        FILES.map(([file, text]) => (
          <DownloadButton
            key={file}
            line="GET /projects/{project}/connectors/{connector}/files/{file}"
            params={{ ...params, file }}
            name={file}
          >
            {text}
          </DownloadButton>
        ))}
      {!readOnly && (
        <>
          <a class="button small" href={`${connectorPath(project, name)}/edit`}>
            Edit
          </a>
          <DialogButton
            small
            dialog={(close) => (
              <ConfirmDialog
                title={`Delete ${name}?`}
                verb="Delete the connector"
                danger
                onConfirm={remove}
                onClose={close}
              >
                <p>Its entities go with it. The project's audits stay.</p>
              </ConfirmDialog>
            )}
          >
            Delete
          </DialogButton>
          <Button small kind="primary" busy={start.isBusy || isRunning} onClick={start.run}>
            {isRunning ? 'Running…' : 'Run the connector'}
          </Button>
        </>
      )}
    </>
  );
  return (
    <Section
      title={name}
      lead={latest && `${countsInWords(latest)}, on ${formatTime(latest.at)}`}
      actions={actions}
    >
      <Failure error={start.error} />
      {failure !== null && <Callout tone="error">{failure}</Callout>}
      {latest !== null && latest.notes.length > 0 && (
        <Callout tone="notice">
          <p class="lines">{latest.notes.join('\n')}</p>
        </Callout>
      )}
      {latest === null ? (
        <Empty title="It has not run yet">
          <p>Run it on the latest crawl. That makes no request to the site, and is free.</p>
        </Empty>
      ) : (
        <Entities params={params} number={latest.number} />
      )}
    </Section>
  );
}
