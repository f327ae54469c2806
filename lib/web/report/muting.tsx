import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { formatNumber, readableUrl } from '../../audit/format.js';
import type { FullSummary } from '../../service/calls/status.js';
import { api } from '../api/client.js';
import { useMe } from '../api/me.js';
import { useData } from '../api/use-data.js';
import { navigate, useLocation } from '../router.js';
import { Button } from '../ui/button.js';
import { ConfirmDialog, DialogButton } from '../ui/dialog.js';
import { CheckField, SelectField, TextField } from '../ui/field.js';
import { linesOf } from '../ui/lines.js';
import { Callout } from '../ui/states.js';
import { adding, editMuteRules } from './mute-rules.js';
import { useHref, useOutline, useRun } from './run.js';

interface RuleDialogProps {
  title: string;
  verb: string;
  edit: Parameters<typeof editMuteRules>[2];
  onClose: () => void;
  children: ComponentChildren;
}

/** Changes the audit's mute rules, and its project's where that is wanted. */
export function RuleDialog({ edit, children, ...dialog }: RuleDialogProps) {
  const { runId, audit, onAnalysing } = useRun();
  const href = useHref();
  const isAtFix = useLocation().query.has('fixId');
  const { projectId } = audit;
  const [inProject, setInProject] = useState(true);
  const [inSchedules, setInSchedules] = useState(true);
  const project = useData(
    async (signal) =>
      projectId === null
        ? null
        : api('GET /projects/{project}', { params: { project: projectId }, signal }),
    [projectId],
  );
  const isScheduled = Boolean(project.value?.nextRunAt);
  const onConfirm = async () => {
    const reach = {
      projectId: inProject ? projectId : null,
      schedules: isScheduled && inSchedules,
    };
    await editMuteRules(runId, reach, edit);
    // The fixes are ranked anew, so the number would name another.
    if (isAtFix) navigate(href('fixes'), { replace: true });
    onAnalysing();
  };
  return (
    <ConfirmDialog {...dialog} onConfirm={onConfirm} disabled={project.isLoading}>
      {children}
      {projectId !== null && (
        <CheckField
          label="Also in the project’s future audits"
          value={inProject}
          onChange={setInProject}
        />
      )}
      {inProject && isScheduled && (
        <CheckField
          label="Also in its scheduled audits"
          hint="Its schedules then take all of the project’s present settings."
          value={inSchedules}
          onChange={setInSchedules}
        />
      )}
      <p class="hint">
        The audit is analysed again. That is free, and requests nothing from the site.
      </p>
    </ConfirmDialog>
  );
}

interface Subject {
  code: string;
  url?: string | null;
  pattern?: string | null;
}

function MuteDialog({ code, url, pattern, onClose }: Subject & { onClose: () => void }) {
  const title = useOutline().checks.get(code)?.title ?? code;
  const [scope, setScope] = useState(url ? 'url' : pattern ? 'patterns' : 'all');
  const [patterns, setPatterns] = useState(pattern ?? '');
  const [reason, setReason] = useState('');
  const typed = linesOf(patterns);
  const urls = scope === 'url' ? [`exact:${url ?? ''}`] : scope === 'patterns' ? typed : undefined;
  const scopes: [string, string][] = [
    ['patterns', 'On URLs that match a pattern'],
    ['all', 'Everywhere'],
  ];
  return (
    <RuleDialog
      title={`Mute “${title}”`}
      verb="Mute"
      edit={adding({ code, urls, reason })}
      onClose={onClose}
    >
      <p>Muted findings leave the score, the counts and the fixes, and are listed under Muted.</p>
      <SelectField
        label="Where"
        hint={scope === 'url' && <bdi class="url">{readableUrl(url ?? '')}</bdi>}
        value={scope}
        onChange={setScope}
        options={url ? [['url', 'On this URL only'], ...scopes] : scopes}
      />
      {scope === 'patterns' && (
        <TextField
          label="Patterns"
          hint="One a line: a path prefix such as /shop/, a wildcard such as *.pdf, or regex:EXPRESSION."
          rows={3}
          required
          value={patterns}
          onChange={setPatterns}
        />
      )}
      <TextField
        label="Reason"
        hint="For whoever reads the report next."
        required
        value={reason}
        onChange={setReason}
      />
    </RuleDialog>
  );
}

export function MuteButton({ small, ...subject }: Subject & { small?: boolean }) {
  const { progress } = useRun().audit;
  const { checks } = useOutline();
  if (useMe().readOnly) return null;
  const { code, url } = subject;
  return (
    <DialogButton
      small={small}
      kind={small ? 'quiet' : undefined}
      busy={progress !== null}
      label={small ? `Mute ${checks.get(code)?.title ?? code} on ${url ?? ''}` : undefined}
      dialog={(close) => <MuteDialog {...subject} onClose={close} />}
    >
      Mute
    </DialogButton>
  );
}

const FIGURES: [string, (audit: FullSummary) => number | null][] = [
  ['Score', ({ score }) => score],
  ['Errors', ({ findingsBySeverity }) => findingsBySeverity.error],
  ['Warnings', ({ findingsBySeverity }) => findingsBySeverity.warning],
  ['Notices', ({ findingsBySeverity }) => findingsBySeverity.notice],
  ['Muted', ({ findingsMuted }) => findingsMuted],
];

/** What the last change of the rules did. `before` is the audit as it was then. */
export function MuteEffect(props: {
  before?: FullSummary;
  isAnalysing: boolean;
  onDismiss: () => void;
}) {
  const { before, isAnalysing, onDismiss } = props;
  const { audit } = useRun();
  if (!isAnalysing && before === undefined) return null;
  const moved = FIGURES.flatMap(([label, of]) => {
    const [was, is] = [before ?? audit, audit].map((each) => formatNumber(of(each) ?? 0));
    return was === is ? [] : `${label} ${was ?? ''} → ${is ?? ''}`;
  });
  return (
    <div class="effect no-print" aria-busy={isAnalysing}>
      <Callout tone={isAnalysing ? 'notice' : 'good'}>
        {isAnalysing ? (
          <p>Analysing again. The report shows the earlier result until that is done.</p>
        ) : (
          <div class="actions">
            <p>
              <strong>Analysed again.</strong> {moved.join(', ') || 'No figure changed'}.
            </p>
            <Button small onClick={onDismiss}>
              Dismiss
            </Button>
          </div>
        )}
      </Callout>
    </div>
  );
}
