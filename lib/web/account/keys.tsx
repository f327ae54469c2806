import { useState } from 'preact/hooks';
import { api, type Reply } from '../api/client.js';
import { allProjects } from '../api/every-page.js';
import { useMe } from '../api/me.js';
import type { Project } from '../api/types.js';
import { useData } from '../api/use-data.js';
import { StateBadge } from '../audits/run-marks.js';
import { binderOf } from '../ui/binder.js';
import { Button } from '../ui/button.js';
import { ConfirmDialog, DialogButton } from '../ui/dialog.js';
import { CheckField, SelectField, TextField } from '../ui/field.js';
import { Page } from '../ui/page.js';
import { SecretDialog } from '../ui/secret.js';
import { Loaded } from '../ui/states.js';
import { Table, type Column } from '../ui/table.js';
import { Time } from '../ui/time.js';

type Key = Reply<'GET /keys'>['items'][number];

const BLANK = { name: '', email: '', project: '', readOnly: false };

function NewKey({ projects, onCreated }: { projects: Project[]; onCreated: () => void }) {
  const { projectId } = useMe();
  const [draft, setDraft] = useState<typeof BLANK | null>(null);
  const [token, setToken] = useState<string | null>(null);
  const reaches = [
    ['', 'The whole account'] as const,
    ...projects.map(({ id, name }) => [id, `Only ${name}`] as const),
  ];
  const form = (shown: typeof BLANK) => {
    const bind = binderOf(shown, setDraft);
    const create = async () => {
      const body = { ...shown, email: shown.email || null, project: shown.project || undefined };
      setToken((await api('POST /keys', { body })).token);
      onCreated();
    };
    return (
      <ConfirmDialog
        title="Create a key"
        verb="Create the key"
        onConfirm={create}
        onClose={() => setDraft(null)}
      >
        <TextField
          label="Holder"
          required
          hint="The person or program that will use it."
          {...bind('name')}
        />
        <TextField
          label="Mail address"
          type="email"
          hint="Optional. Gets word of the audits that this key starts."
          {...bind('email')}
        />
        {projectId === null && (
          <SelectField label="It reaches" options={reaches} {...bind('project')} />
        )}
        <CheckField
          label="Read-only"
          hint="It can see reports, but start and change nothing."
          {...bind('readOnly')}
        />
      </ConfirmDialog>
    );
  };
  return (
    <>
      <Button onClick={() => setDraft(BLANK)}>Create a key</Button>
      {draft !== null && form(draft)}
      {draft === null && token !== null && (
        <SecretDialog
          title="The key is created"
          label="New key"
          secret={token}
          onClose={() => setToken(null)}
        />
      )}
    </>
  );
}

function Revoke({ id, name, onRevoked }: Pick<Key, 'id' | 'name'> & { onRevoked: () => void }) {
  const isOwn = id === useMe().keyId;
  const revoke = () => api('DELETE /keys/{keyId}', { params: { keyId: id } }).then(onRevoked);
  return (
    <DialogButton
      small
      kind="quiet"
      label={`Revoke the key of ${name}`}
      dialog={(close) => (
        <ConfirmDialog
          title={`Revoke the key of ${name}?`}
          verb="Revoke the key"
          danger
          onConfirm={revoke}
          onClose={close}
        >
          <p>It stops working at once, and for good. Keys that it created stay.</p>
          {isOwn && <p class="subject">You are signed in with this key, and will be signed out.</p>}
        </ConfirmDialog>
      )}
    >
      Revoke
    </DialogButton>
  );
}

export function Keys() {
  const me = useMe();
  const data = useData((signal) => api('GET /keys', { signal }), []);
  const projects = useData(allProjects, []).value ?? [];
  const holder = ({ id, name, email }: Key) => (
    <>
      <div class="run-heading">
        <bdi class="subject">{name}</bdi>
        {id === me.keyId && <span class="badge notice">You</span>}
      </div>
      <p class="hint">{email}</p>
    </>
  );
  const reach = ({ projectId }: Key) =>
    projectId === null ? (
      'The whole account'
    ) : (
      <bdi class="clipped">
        Only {projects.find(({ id }) => id === projectId)?.name ?? 'one project'}
      </bdi>
    );
  const columns: Column<Key>[] = [
    { title: 'Holder', kind: 'wide', cell: holder },
    { title: 'Id', cell: ({ id }) => <code>{id}</code> },
    { title: 'Reaches', cell: reach },
    { title: 'Rights', cell: ({ readOnly }) => (readOnly ? 'Read-only' : 'Read and write') },
    { title: 'Created', cell: ({ createdAt }) => <Time at={createdAt} /> },
    {
      title: 'State',
      cell: ({ revokedAt }) => <StateBadge state={revokedAt === null ? 'active' : 'revoked'} />,
    },
    {
      title: 'Actions',
      kind: 'buttons',
      cell: ({ id, name, revokedAt }) =>
        !me.readOnly &&
        revokedAt === null && <Revoke id={id} name={name} onRevoked={data.reload} />,
    },
  ];
  const lead = (
    <p>
      Each key of the account “{me.account}” signs in here, and opens the{' '}
      <a href="/v1/reference">API</a> and MCP.
    </p>
  );
  return (
    <Page
      title="API keys"
      lead={lead}
      actions={!me.readOnly && <NewKey projects={projects} onCreated={data.reload} />}
    >
      <Loaded data={data}>
        {({ items }) => (
          <Table
            label="API keys"
            stacks
            columns={columns}
            rows={items.toReversed()}
            keyOf={({ id }) => id}
          />
        )}
      </Loaded>
    </Page>
  );
}
