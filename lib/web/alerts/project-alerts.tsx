import { useState } from 'preact/hooks';
import { Prose } from '../../report/html/text.js';
import { api, type Reply } from '../api/client.js';
import { useMe } from '../api/me.js';
import type { OfProject } from '../api/types.js';
import { useAction } from '../api/use-action.js';
import { useData } from '../api/use-data.js';
import { StateBadge } from '../audits/run-marks.js';
import { Button } from '../ui/button.js';
import { Section } from '../ui/page.js';
import { SaveForm } from '../ui/save-form.js';
import { Empty, Failure, Loaded } from '../ui/states.js';
import { Table, type Column } from '../ui/table.js';
import { Time } from '../ui/time.js';
import { alertBodyOf, alertDraftOf, AlertFields, type AlertDraft } from './alert-fields.js';
import { Webhooks } from './webhooks.js';

type Delivery = Reply<'GET /audits/{runId}/alerts'>['items'][number];

const RUNS_LOOKED_AT = 5;

const COLUMNS: Column<Delivery>[] = [
  {
    title: 'Message',
    kind: 'wide',
    cell: ({ subject, reason }) => (
      <>
        <bdi>{subject}</bdi>
        {reason !== null && (
          <p class="hint">
            <Prose text={reason} />
          </p>
        )}
      </>
    ),
  },
  {
    title: 'To',
    cell: ({ channel, to }) =>
      channel === 'webhook' ? `Webhook ${to ?? ''}` : (to ?? 'The owner'),
  },
  { title: 'State', cell: ({ state }) => <StateBadge state={state} /> },
  { title: 'Time', cell: ({ at }) => <Time at={at} /> },
];

async function recentDeliveries(project: string, signal: AbortSignal): Promise<Delivery[]> {
  const runs = await api('GET /audits', { query: { project, limit: RUNS_LOOKED_AT }, signal });
  const logs = await Promise.all(
    runs.items.map(({ runId }) => api('GET /audits/{runId}/alerts', { params: { runId }, signal })),
  );
  return logs.flatMap(({ items }) => items);
}

function Deliveries({ project }: { project: string }) {
  const data = useData((signal) => recentDeliveries(project, signal), [project]);
  const [tested, setTested] = useState<Delivery[]>([]);
  const test = useAction(async () =>
    setTested((await api('POST /projects/{project}/alerts/test', { params: { project } })).items),
  );
  const actions = !useMe().readOnly && (
    <Button small busy={test.isBusy} onClick={test.run}>
      Send a test alert
    </Button>
  );
  return (
    <Section title="Sent" lead={`About the last ${RUNS_LOOKED_AT} runs.`} actions={actions}>
      <Failure error={test.error} />
      <Loaded data={data}>
        {(sent) =>
          tested.length + sent.length === 0 ? (
            <Empty title="Nothing was sent">
              <p>A test alert shows whether everyone can be reached.</p>
            </Empty>
          ) : (
            <Table label="Sent alerts" stacks columns={COLUMNS} rows={[...tested, ...sent]} />
          )
        }
      </Loaded>
    </Section>
  );
}

export function ProjectAlerts({ project: { id: project } }: OfProject) {
  const { readOnly } = useMe();
  const params = { project };
  const data = useData(
    (signal) => api('GET /projects/{project}/alerts', { params, signal }),
    [project],
  );
  const save = async (draft: AlertDraft) =>
    alertDraftOf(
      await api('PATCH /projects/{project}/alerts', { params, body: alertBodyOf(draft) }),
    );
  return (
    <Loaded data={data}>
      {(alerts) => (
        <>
          <Section title="Who hears of what">
            <SaveForm
              initial={alertDraftOf(alerts)}
              save={save}
              verb="Save the alerts"
              readOnly={readOnly}
            >
              {(draft, onChange) => <AlertFields value={draft} onChange={onChange} />}
            </SaveForm>
          </Section>
          <Webhooks project={project} webhooks={alerts.webhooks} onChanged={data.reload} />
          <Deliveries project={project} />
        </>
      )}
    </Loaded>
  );
}
