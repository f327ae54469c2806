import { useState } from 'preact/hooks';
import { api } from '../api/client.js';
import { useMe } from '../api/me.js';
import type { OfProject, Project } from '../api/types.js';
import { projectPath } from '../paths.js';
import { navigate } from '../router.js';
import { binderOf } from '../ui/binder.js';
import { ConfirmDialog, DialogButton } from '../ui/dialog.js';
import { Facts } from '../ui/facts.js';
import { SelectField, TextField } from '../ui/field.js';
import { Section } from '../ui/page.js';
import { SaveForm } from '../ui/save-form.js';
import { settingsInWords } from './settings-wording.js';

const draftOf = ({ name, description, region }: Project) => ({
  name,
  description,
  region: region ?? '',
});

function Naming({ project, reload }: OfProject) {
  const { readOnly, projectId, limits } = useMe();
  const save = async ({ name, description, region }: ReturnType<typeof draftOf>) => {
    const body = {
      name: name.trim(),
      description,
      ...(region !== (project.region ?? '') && { region: region || null }),
    };
    const saved = await api('PATCH /projects/{project}', { params: { project: project.id }, body });
    // The address may hold the old name.
    const here = `${projectPath(project.id)}/settings`;
    if (location.pathname === here) reload();
    else navigate(here, { replace: true });
    return draftOf(saved);
  };
  const regions = [
    ['', "The server's own"] as const,
    ...limits.regions.map((each) => [each, each] as const),
  ];
  return (
    <SaveForm initial={draftOf(project)} save={save} verb="Save" readOnly={readOnly}>
      {(draft, onChange) => {
        const bind = binderOf(draft, onChange);
        return (
          <>
            <TextField
              label="Name"
              required
              disabled={projectId !== null}
              hint="Letters and digits, with spaces, dots, dashes or underscores between."
              {...bind('name')}
            />
            <TextField label="Description" rows={2} {...bind('description')} />
            {regions.length > 1 && (
              <SelectField label="Crawl from" options={regions} {...bind('region')} />
            )}
          </>
        );
      }}
    </SaveForm>
  );
}

function DeleteDialog({
  project: { id, name },
  onClose,
}: {
  project: Project;
  onClose: () => void;
}) {
  const [typed, setTyped] = useState('');
  const remove = async () => {
    await api('DELETE /projects/{project}', { params: { project: id } });
    navigate('/', { replace: true });
  };
  return (
    <ConfirmDialog
      title={`Delete ${name}?`}
      verb="Delete the project"
      danger
      disabled={typed.trim() !== name}
      onConfirm={remove}
      onClose={onClose}
    >
      <p>
        All its audits, files, schedules, connectors and keys go for good. Running audits are
        cancelled.
      </p>
      <TextField label="Type its name to confirm" value={typed} onChange={setTyped} />
    </ConfirmDialog>
  );
}

export function ProjectSettings({ project, reload }: OfProject) {
  const { readOnly, projectId } = useMe();
  const facts = settingsInWords(project.settings);
  return (
    <div class="halves">
      <div class="stack">
        <Section
          title="Name and description"
          lead="Its runs, schedules and keys follow a new name."
        >
          <Naming project={project} reload={reload} />
        </Section>
        {!readOnly && projectId === null && (
          <Section title="Delete this project">
            <div class="card padded section-head">
              <p class="muted">Removes it with all its audits. This cannot be undone.</p>
              <DialogButton
                kind="danger"
                dialog={(close) => <DeleteDialog project={project} onClose={close} />}
              >
                Delete…
              </DialogButton>
            </div>
          </Section>
        )}
      </div>
      <Section title="Crawl settings" lead="Whatever is not listed has its default.">
        <div class="card padded">
          {facts.length > 0 ? <Facts facts={facts} /> : <p class="muted">None are set.</p>}
        </div>
      </Section>
    </div>
  );
}
