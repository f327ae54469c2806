import { useState } from 'preact/hooks';
import { api } from '../api/client.js';
import { useMe } from '../api/me.js';
import type { Alerts } from '../api/types.js';
import { binderOf } from '../ui/binder.js';
import { Button } from '../ui/button.js';
import { Choices } from '../ui/choices.js';
import { ConfirmDialog, DialogButton } from '../ui/dialog.js';
import { TextField } from '../ui/field.js';
import { Section } from '../ui/page.js';
import { SecretDialog } from '../ui/secret.js';
import { Empty } from '../ui/states.js';
import { Table, type Column } from '../ui/table.js';

type Webhook = Alerts['webhooks'][number];

const EVENTS = [
  ['alert', 'Alerts'],
  ['error', 'Failed runs'],
  ['started', 'Starts'],
  ['completed', 'Completed runs'],
] as const;

interface WebhooksProps {
  project: string;
  webhooks: Webhook[];
  onChanged: () => void;
}

function AddWebhook({ project, webhooks, onChanged }: WebhooksProps) {
  const [draft, setDraft] = useState<Omit<Webhook, 'secret'> | null>(null);
  const [secret, setSecret] = useState<string | null>(null);
  const form = (body: Omit<Webhook, 'secret'>) => {
    const bind = binderOf(body, setDraft);
    const add = async () => {
      setSecret(
        (await api('POST /projects/{project}/alerts/webhooks', { params: { project }, body }))
          .secret,
      );
      onChanged();
    };
    const isTaken = webhooks.some(({ name }) => name === body.name);
    return (
      <ConfirmDialog
        title="Add a webhook"
        verb={isTaken ? 'Replace the webhook' : 'Add the webhook'}
        onConfirm={add}
        onClose={() => setDraft(null)}
      >
        <TextField
          label="Name"
          required
          placeholder="slack"
          hint="Letters, digits, - and _. One of the same name is replaced."
          {...bind('name')}
        />
        <TextField
          label="URL"
          type="url"
          required
          placeholder="https://hooks.slack.com/services/…"
          {...bind('url')}
        />
        <Choices legend="Send it" options={EVENTS} {...bind('events')} />
      </ConfirmDialog>
    );
  };
  return (
    <>
      <Button small onClick={() => setDraft({ name: '', url: '', events: ['alert'] })}>
        Add a webhook
      </Button>
      {draft !== null && form(draft)}
      {draft === null && secret !== null && (
        <SecretDialog
          title="The webhook is added"
          label="Signing secret (Slack needs none)"
          secret={secret}
          onClose={() => setSecret(null)}
        />
      )}
    </>
  );
}

export function Webhooks(props: WebhooksProps) {
  const { project, webhooks, onChanged } = props;
  const { readOnly } = useMe();
  const removal = ({ name }: Webhook) => {
    const remove = () =>
      api('DELETE /projects/{project}/alerts/webhooks/{webhook}', {
        params: { project, webhook: name },
      }).then(onChanged);
    return (
      <DialogButton
        small
        kind="quiet"
        label={`Remove ${name}`}
        dialog={(close) => (
          <ConfirmDialog
            title={`Remove ${name}?`}
            verb="Remove the webhook"
            danger
            onConfirm={remove}
            onClose={close}
          >
            <p>Its URL and secret are forgotten.</p>
          </ConfirmDialog>
        )}
      >
        Remove
      </DialogButton>
    );
  };
  const columns: Column<Webhook>[] = [
    { title: 'Name', kind: 'wide', cell: ({ name }) => <span class="subject">{name}</span> },
    {
      title: 'Gets',
      cell: ({ events }) =>
        EVENTS.flatMap(([event, text]) => (events.includes(event) ? text : [])).join(', '),
    },
    { title: 'Actions', kind: 'buttons', cell: (webhook) => !readOnly && removal(webhook) },
  ];
  return (
    <Section
      title="Webhooks"
      lead="They are called while alerts are on."
      actions={!readOnly && <AddWebhook {...props} />}
    >
      {webhooks.length === 0 ? (
        <Empty title="No webhooks">
          <p>Add one to get alerts in Slack, or at any URL of your own.</p>
        </Empty>
      ) : (
        <Table
          label="Webhooks"
          stacks
          columns={columns}
          rows={webhooks}
          keyOf={({ name }) => name}
        />
      )}
    </Section>
  );
}
