import { useEffect, useRef, useState } from 'preact/hooks';
import { allProjects } from '../api/every-page.js';
import { useMe } from '../api/me.js';
import type { Project } from '../api/types.js';
import { useAction } from '../api/use-action.js';
import { useData } from '../api/use-data.js';
import { crumbsOf } from '../audits/run-heading.js';
import { navigate, useLocation, withQuery } from '../router.js';
import { Button } from '../ui/button.js';
import { CheckField, Form } from '../ui/field.js';
import { Page } from '../ui/page.js';
import { Callout, Empty, Failure, Loaded } from '../ui/states.js';
import { Tabs } from '../ui/tabs.js';
import { AdvancedTab } from './advanced-tab.js';
import { BasicsTab } from './basics-tab.js';
import { projectNameOf, type Draft, type Editing } from './draft.js';
import { errorsByPath, inLabels } from './errors.js';
import { ExtractionTab } from './extraction-tab.js';
import { tabOf } from './fields.js';
import './new-audit.css';
import { RulesTab } from './rules-tab.js';
import { ScheduleTab } from './schedule-tab.js';
import { StartUrlField } from './start-url.js';
import { submit, type Intent } from './submit.js';

const TABS = [
  ['basics', 'Basics', BasicsTab],
  ['advanced', 'Advanced', AdvancedTab],
  ['rules', 'Crawl rules', RulesTab],
  ['extraction', 'Extraction', ExtractionTab],
  ['schedule', 'Schedule and alerts', ScheduleTab],
] as const;

const showTab = (tab: string) => navigate(withQuery({ tab }), { replace: true });

function AuditForm(props: { projects: Project[]; opened?: Project; onCreated: () => void }) {
  const { projects, opened, onCreated } = props;
  const asked = useLocation().query.get('tab');
  const [draft, setDraft] = useState<Draft>({
    project: opened?.name,
    keepsSettings: opened !== undefined,
    typed: {},
    otherSettings: '',
  });
  const [edits, setEdits] = useState(0);
  const sent = useRef(0);
  const change = (changes: Partial<Draft>) => {
    setDraft((old) => ({ ...old, ...changes }));
    setEdits((count) => count + 1);
  };
  const project = projects.find(({ name }) => name === projectNameOf(draft));
  const sending = useAction(async (intent: Intent) => {
    sent.current = edits;
    const created = () => {
      setDraft((old) => ({ ...old, keepsSettings: true }));
      onCreated();
    };
    navigate(await submit(editing, intent, created));
  });
  // An error is about the draft that was sent, so the next edit puts it away.
  const error = sent.current === edits ? sending.error : undefined;
  const errors = errorsByPath(error);
  const editing: Editing = {
    draft,
    change,
    project,
    errors,
    mostPages: useMe().limits.formMaxPages,
  };
  useEffect(() => {
    const [path] = Object.keys(errors);
    if (path !== undefined) showTab(tabOf(path));
  }, [sending.error]);

  const [tab, , Panel] = TABS.find(([name]) => name === asked) ?? TABS[0];
  return (
    <Form onSubmit={() => sending.run('start')}>
      <div class="card padded stack">
        <div class="start-row">
          <StartUrlField editing={editing} />
          <div class="actions">
            <Button kind="primary" submit busy={sending.isBusy}>
              {draft.schedule ? 'Schedule audit' : 'Start audit'}
            </Button>
            {project && !draft.schedule && (
              <Button busy={sending.isBusy} onClick={() => sending.run('save')}>
                Save settings
              </Button>
            )}
          </div>
        </div>
        {project && !draft.schedule && (
          <CheckField
            label={`Keep these settings for the later runs of ${project.name}, scheduled ones too`}
            value={draft.keepsSettings === true}
            onChange={(keepsSettings) => change({ keepsSettings })}
          />
        )}
        <Failure error={inLabels(error)} />
      </div>
      <div class="card padded">
        <Tabs
          label="Settings"
          tabs={TABS.map(([name, text]) => [name, text])}
          value={tab}
          onChange={showTab}
        >
          <Panel editing={editing} />
        </Tabs>
      </div>
    </Form>
  );
}

export function NewAudit() {
  const { readOnly, projectId } = useMe();
  const { query } = useLocation();
  const asked = projectId ?? query.get('project');
  const projects = useData(allProjects, []);
  if (readOnly) {
    return (
      <Page title="New audit">
        <Empty title="Your key can only read">
          <p>To start an audit, sign in with a key that may write.</p>
        </Empty>
      </Page>
    );
  }
  const opened = projects.value?.find(({ id, name }) => asked === id || asked === name);
  const crumbs = opened && crumbsOf({ project: opened.name, projectId: opened.id });
  return (
    <Page title="New audit" crumbs={crumbs}>
      <Loaded data={projects}>
        {(all) => (
          <>
            {asked !== null && !opened && (
              <Callout tone="warning">
                That project is gone, so this audit starts a new one.
              </Callout>
            )}
            <AuditForm key={asked} projects={all} opened={opened} onCreated={projects.reload} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
