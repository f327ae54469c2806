import { useState } from 'preact/hooks';
import { countOf } from '../../audit/format.js';
import { api } from '../api/client.js';
import { useMe } from '../api/me.js';
import type { OfProject, Schedule } from '../api/types.js';
import { useAction } from '../api/use-action.js';
import { useData } from '../api/use-data.js';
import { StateBadge, untilDue } from '../audits/run-marks.js';
import { Button } from '../ui/button.js';
import { ConfirmDialog, DialogButton } from '../ui/dialog.js';
import { None } from '../ui/facts.js';
import { Section } from '../ui/page.js';
import { Empty, Failure, Loaded } from '../ui/states.js';
import { Table, type Column } from '../ui/table.js';
import { Time } from '../ui/time.js';
import { scheduleBodyOf, scheduleDraftOf, ScheduleFields } from './schedule-fields.js';
import { recurrenceOf, schedulesOf } from './schedules.js';

interface EditorProps {
  project: string;
  schedule?: Schedule;
  onSaved: () => void;
  onClose: () => void;
}

function ScheduleDialog({ project, schedule, onSaved, onClose }: EditorProps) {
  const [draft, setDraft] = useState(() => scheduleDraftOf(schedule));
  const save = async () => {
    const { startsAt, ...body } = scheduleBodyOf(draft);
    if (schedule === undefined) {
      await api('POST /schedules', { body: { ...body, startsAt, project } });
    } else {
      // The field has no seconds, and a new start would bring cancelled runs back.
      const isMoved = !schedule.startsAt.startsWith(startsAt);
      await api('PATCH /schedules/{scheduleId}', {
        params: { scheduleId: schedule.id },
        body: { ...body, ...(isMoved && { startsAt }) },
      });
    }
    onSaved();
  };
  return (
    <ConfirmDialog
      title={schedule ? 'Edit the schedule' : 'Add a schedule'}
      verb="Save the schedule"
      onConfirm={save}
      onClose={onClose}
    >
      <ScheduleFields value={draft} onChange={setDraft} />
    </ConfirmDialog>
  );
}

function ScheduleButtons({ schedule, onChanged }: { schedule: Schedule; onChanged: () => void }) {
  const params = { scheduleId: schedule.id };
  const update = useAction(() =>
    api('PATCH /schedules/{scheduleId}', { params, body: { takeProjectSettings: true } }).then(
      onChanged,
    ),
  );
  const cancel = () => api('POST /schedules/{scheduleId}/cancel', { params }).then(onChanged);
  return (
    <div class="actions">
      <Failure error={update.error} />
      {schedule.settingsAreOutdated && (
        <Button small kind="quiet" busy={update.isBusy} onClick={update.run}>
          Take the new settings
        </Button>
      )}
      <DialogButton
        small
        kind="quiet"
        dialog={(close) => (
          <ScheduleDialog
            project={schedule.projectId}
            schedule={schedule}
            onSaved={onChanged}
            onClose={close}
          />
        )}
      >
        Edit
      </DialogButton>
      <DialogButton
        small
        kind="quiet"
        dialog={(close) => (
          <ConfirmDialog
            title="Cancel this schedule?"
            verb="Cancel the schedule"
            danger
            onConfirm={cancel}
            onClose={close}
          >
            <p>
              {recurrenceOf(schedule)}. None of its upcoming runs will start. To skip only some, use
              the crawl log.
            </p>
          </ConfirmDialog>
        )}
      >
        Cancel
      </DialogButton>
    </div>
  );
}

function Described({ schedule }: { schedule: Schedule }) {
  const { state, profile, months, createdBy, endReason, settingsAreOutdated } = schedule;
  return (
    <>
      <p class="subject">{recurrenceOf(schedule)}</p>
      <p class="hint">
        {profile === 'audit' ? 'Full audit' : 'Indexability'}
        {months !== null && ` for ${countOf(months, 'month')}`}, set up by{' '}
        <bdi>{createdBy.name}</bdi>. {endReason}
      </p>
      {state === 'active' && settingsAreOutdated && (
        <p class="hint warning">It still has the settings that the project had before.</p>
      )}
    </>
  );
}

const COLUMNS: Column<Schedule>[] = [
  { title: 'Schedule', kind: 'wide', cell: (schedule) => <Described schedule={schedule} /> },
  { title: 'State', cell: ({ state }) => <StateBadge state={state} /> },
  {
    title: 'Next run',
    cell: ({ nextRunAt }) => (nextRunAt === null ? <None /> : <Time at={nextRunAt} />),
  },
];

export function ProjectSchedules({ project: { id }, reload }: OfProject) {
  const { readOnly } = useMe();
  const data = useData((signal) => schedulesOf(id, signal), [id], {
    again: (schedules) => untilDue(schedules.flatMap(({ nextRunAt }) => nextRunAt ?? []).sort()[0]),
  });
  const onChanged = () => {
    data.reload();
    reload();
  };
  const buttons: Column<Schedule> = {
    title: 'Actions',
    kind: 'buttons',
    cell: (schedule) =>
      !readOnly &&
      schedule.state === 'active' && <ScheduleButtons schedule={schedule} onChanged={onChanged} />,
  };
  const actions = (
    <>
      <a class="button small" href={`/log?project=${encodeURIComponent(id)}`}>
        Upcoming runs
      </a>
      {!readOnly && (
        <DialogButton
          small
          dialog={(close) => <ScheduleDialog project={id} onSaved={onChanged} onClose={close} />}
        >
          Add a schedule
        </DialogButton>
      )}
    </>
  );
  return (
    <Section
      title="Schedules"
      lead="Each keeps the crawl settings that the project had when it was made."
      actions={actions}
    >
      <Loaded data={data}>
        {(schedules) =>
          schedules.length === 0 ? (
            <Empty title="Not scheduled">
              <p>Add a schedule, and Legwork audits the site daily, weekly or monthly by itself.</p>
            </Empty>
          ) : (
            <Table
              label="Schedules"
              stacks
              columns={[...COLUMNS, buttons]}
              rows={schedules.toReversed()}
              keyOf={(each) => each.id}
            />
          )
        }
      </Loaded>
    </Section>
  );
}
