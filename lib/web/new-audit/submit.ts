import { alertBodyOf } from '../alerts/alert-fields.js';
import { api } from '../api/client.js';
import { auditPath, projectPath } from '../paths.js';
import { scheduleBodyOf } from '../schedules/schedule-fields.js';
import { projectNameOf, settingsAndListOf, type Editing } from './draft.js';

/** `save` changes the project, and starts nothing. */
export type Intent = 'start' | 'save';

async function storeProject(editing: Editing, withSettings: boolean, onCreated: () => void) {
  const { draft, project } = editing;
  const { listId, ...settings } = withSettings
    ? await settingsAndListOf(editing)
    : { listId: undefined };
  const body = {
    ...(withSettings && { settings, listId }),
    ...(draft.region !== undefined && { region: draft.region || null }),
  };
  if (project !== undefined) {
    const changes = { ...body, applyToSchedules: withSettings };
    return api('PATCH /projects/{project}', { params: { project: project.id }, body: changes });
  }
  const name = projectNameOf(draft);
  if (name === '')
    throw new Error('Without a start URL, the project needs a name. Give it under Basics.');
  const created = await api('POST /projects', { body: { name, ...body } });
  onCreated();
  return created;
}

/** A stored secret comes back as a mask, which only a project's settings can take. */
function assertNoMask(staging: unknown): void {
  if (!JSON.stringify(staging ?? {}).includes('"********"')) return;
  throw new Error('Type the staging values again, or keep the settings for the project.');
}

/** Returns the view to go to. A later step can fail after `onCreated`, and the project stays. */
export async function submit(editing: Editing, intent: Intent, onCreated: () => void) {
  const { draft, project: existing } = editing;
  const { schedule, alerts, region } = draft;
  const isForLater = intent === 'save' || schedule !== undefined;
  const touchesProject = alerts !== undefined || region !== undefined;
  const isKept = isForLater || (existing ? draft.keepsSettings === true : touchesProject);
  const own = isKept ? {} : await settingsAndListOf(editing);
  assertNoMask('staging' in own ? own.staging : undefined);

  const stored =
    isKept || touchesProject ? await storeProject(editing, isKept, onCreated) : existing;
  if (stored && alerts) {
    const params = { project: stored.id };
    await api('PATCH /projects/{project}/alerts', { params, body: alertBodyOf(alerts) });
  }
  if (stored && isForLater) {
    if (schedule && intent === 'start')
      await api('POST /schedules', { body: { project: stored.id, ...scheduleBodyOf(schedule) } });
    return projectPath(stored.id);
  }
  const project = stored?.id ?? (projectNameOf(draft) || undefined);
  const { runId } = await api('POST /audits', { body: { ...own, project } });
  return auditPath(runId);
}
