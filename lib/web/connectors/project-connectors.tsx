import { api } from '../api/client.js';
import { useMe } from '../api/me.js';
import type { Connector, OfProject } from '../api/types.js';
import { useAction } from '../api/use-action.js';
import { useData } from '../api/use-data.js';
import { connectorPath, connectorsPath } from '../paths.js';
import { match, useLocation } from '../router.js';
import { Button } from '../ui/button.js';
import { None } from '../ui/facts.js';
import { Section } from '../ui/page.js';
import { Callout, Empty, Failure, Loaded, Loading } from '../ui/states.js';
import { Table, type Column } from '../ui/table.js';
import { Time } from '../ui/time.js';
import { ConnectorEditor } from './connector-editor.js';
import { ConnectorView, countsInWords } from './connector-view.js';

const POLL_MS = 1000;

function KeepContent({ project, reload }: OfProject) {
  const { run, isBusy, error } = useAction(() =>
    api('PATCH /projects/{project}', {
      params: { project: project.id },
      body: { settings: { purpose: 'content' } },
    }).then(reload),
  );
  return (
    <Callout tone="notice">
      <p>
        Connectors read the pages that a crawl has kept, and this project keeps none. Switch that
        on, then run the project again. A schedule must take the new settings too.
      </p>
      {!useMe().readOnly && (
        <Button small busy={isBusy} onClick={run}>
          Keep page content
        </Button>
      )}
      <Failure error={error} />
    </Callout>
  );
}

function LastRun({ isRunning, failure, latest }: Connector) {
  if (isRunning) return <span class="badge notice">Running</span>;
  if (failure !== null) return <span class="badge error">Failed</span>;
  return latest === null ? <None>None yet</None> : <Time at={latest.at} />;
}

function ConnectorList({ project, reload, connectors }: OfProject & { connectors: Connector[] }) {
  const keepsContent = project.settings.purpose === 'content';
  const columns: Column<Connector>[] = [
    {
      title: 'Connector',
      kind: 'wide',
      cell: ({ name }) => (
        <a class="subject" href={connectorPath(project.id, name)}>
          <bdi>{name}</bdi>
        </a>
      ),
    },
    {
      title: 'Runs',
      cell: ({ definition }) =>
        definition.trigger === 'manual' ? 'When asked' : 'After every crawl',
    },
    {
      title: 'Entities',
      cell: ({ latest }) => (latest === null ? <None /> : countsInWords(latest)),
    },
    { title: 'Last run', cell: (connector) => <LastRun {...connector} /> },
  ];
  const actions = !useMe().readOnly && keepsContent && (
    <a class="button small" href={`${connectorsPath(project.id)}?new`}>
      New connector
    </a>
  );
  return (
    <Section
      title="Connectors"
      lead="Turn crawled pages into rows, such as products or articles, and see which changed."
      actions={actions}
    >
      {!keepsContent && <KeepContent project={project} reload={reload} />}
      {connectors.length > 0 && (
        <Table
          label="Connectors"
          stacks
          columns={columns}
          rows={connectors}
          keyOf={({ name }) => name}
        />
      )}
      {connectors.length === 0 && keepsContent && (
        <Empty title="No connectors yet">
          <p>
            Once the project has run with page content kept, make one and preview what it finds.
          </p>
        </Empty>
      )}
    </Section>
  );
}

export function ProjectConnectors({ project, reload }: OfProject) {
  const { path, query } = useLocation();
  const data = useData(
    (signal) =>
      api('GET /projects/{project}/connectors', { params: { project: project.id }, signal }),
    [project.id],
    {
      again: ({ items }) => (items.some(({ isRunning }) => isRunning) ? POLL_MS : null),
    },
  );
  const asked = match('/projects/:project/connectors/:name/*', path)?.name;
  const isEdited = match('/projects/:project/connectors/:name/edit', path) !== null;

  function viewAmong(connectors: Connector[]) {
    const connector = connectors.find(({ name }) => name === asked);
    const editor = (
      <ConnectorEditor
        key={asked}
        project={project.id}
        connector={connector}
        takenNames={connectors.map(({ name }) => name)}
        onSaved={data.reload}
      />
    );
    if (asked === undefined)
      return query.has('new') ? (
        editor
      ) : (
        <ConnectorList project={project} reload={reload} connectors={connectors} />
      );
    if (connector !== undefined)
      return isEdited ? (
        editor
      ) : (
        <ConnectorView project={project.id} connector={connector} onChanged={data.reload} />
      );
    if (data.isLoading) return <Loading />;
    return (
      <Empty title="There is no such connector">
        <p>
          <a href={connectorsPath(project.id)}>See those that the project has</a>.
        </p>
      </Empty>
    );
  }
  return <Loaded data={data}>{({ items }) => viewAmong(items)}</Loaded>;
}
