import { alertDraftOf, AlertFields } from '../alerts/alert-fields.js';
import { api } from '../api/client.js';
import { useData } from '../api/use-data.js';
import { projectPath } from '../paths.js';
import { scheduleDraftOf, ScheduleFields } from '../schedules/schedule-fields.js';
import { CheckField } from '../ui/field.js';
import { Callout, Loaded } from '../ui/states.js';
import { Time } from '../ui/time.js';
import { Controls, Group } from './controls.js';
import type { Editing } from './draft.js';

export function ScheduleTab({ editing }: { editing: Editing }) {
  const { draft, project, change } = editing;
  const stored = useData(
    async (signal) => {
      if (project === undefined) return alertDraftOf();
      const params = { project: project.id };
      return alertDraftOf(await api('GET /projects/{project}/alerts', { params, signal }));
    },
    [project?.id],
  );
  return (
    <>
      <Group title="Schedule">
        {project?.nextRunAt && (
          <Callout tone="notice">
            This project is scheduled already, next on <Time at={project.nextRunAt} />. A schedule
            made here runs as well.{' '}
            <a href={`${projectPath(project.id)}/schedules`}>Change its schedules</a>.
          </Callout>
        )}
        <CheckField
          label="Repeat or postpone this audit"
          hint="The project keeps these settings. On a laptop, a schedule fires only while Legwork is serving."
          value={draft.schedule !== undefined}
          onChange={(isOn) => change({ schedule: isOn ? scheduleDraftOf() : undefined })}
        />
        {draft.schedule && (
          <ScheduleFields value={draft.schedule} onChange={(schedule) => change({ schedule })} />
        )}
      </Group>
      <Group title="Crawl hours">
        <Controls editing={editing} paths={['crawlWindows', 'maxPagesPerDay', 'timeZone']} />
      </Group>
      <Group title="Alerts">
        <Loaded data={stored}>
          {(value) => (
            <AlertFields value={draft.alerts ?? value} onChange={(alerts) => change({ alerts })} />
          )}
        </Loaded>
      </Group>
    </>
  );
}
