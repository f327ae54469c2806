import { ProjectAlerts } from '../alerts/project-alerts.js';
import { api } from '../api/client.js';
import { useMe } from '../api/me.js';
import type { Project } from '../api/types.js';
import { useAction } from '../api/use-action.js';
import { useData } from '../api/use-data.js';
import { ProjectConnectors } from '../connectors/project-connectors.js';
import { auditPath, projectFormPath, projectPath } from '../paths.js';
import { match, navigate, useLocation } from '../router.js';
import { ProjectSchedules } from '../schedules/project-schedules.js';
import { Button } from '../ui/button.js';
import { Page } from '../ui/page.js';
import { Empty, Failure, LoadedPage } from '../ui/states.js';
import { LinkTabs } from '../ui/tabs.js';
import { Overview } from './overview.js';
import { ProjectSettings } from './project-settings.js';
import { siteOf } from './settings-wording.js';

const TABS = [
  ['Overview', '', Overview],
  ['Schedules', '/schedules', ProjectSchedules],
  ['Alerts', '/alerts', ProjectAlerts],
  ['Connectors', '/connectors', ProjectConnectors],
  ['Settings', '/settings', ProjectSettings],
] as const;

function ProjectPage({
  project,
  base,
  reload,
}: {
  project: Project;
  base: string;
  reload: () => void;
}) {
  const { path } = useLocation();
  const { readOnly } = useMe();
  const site = siteOf(project);
  const start = useAction(async () => {
    const { runId } = await api('POST /audits', { body: { project: project.id } });
    navigate(auditPath(runId));
  });
  const Tab = TABS.find(([, rest]) => match(`/projects/:project${rest && `${rest}/*`}`, path))?.[2];
  const actions = !readOnly && (
    <>
      <a class="button" href={projectFormPath(project.id)}>
        Edit crawl settings
      </a>
      {site !== undefined && (
        <Button kind="primary" busy={start.isBusy} onClick={start.run}>
          {start.isBusy ? 'Starting…' : 'Run now'}
        </Button>
      )}
    </>
  );
  const lead = (
    <p class="fields">
      <span class="url">{site}</span>
      <bdi>{project.description}</bdi>
    </p>
  );
  return (
    <Page title={project.name} crumbs={[['Projects', '/']]} lead={lead} actions={actions}>
      <Failure error={start.error} />
      <LinkTabs label="Project" tabs={TABS.map(([text, rest]) => [text, base + rest])} />
      {Tab ? (
        <Tab project={project} reload={reload} />
      ) : (
        <Empty title="A project has no such view">
          <p>Choose one of the tabs above.</p>
        </Empty>
      )}
    </Page>
  );
}

export function ProjectView({ idOrName }: { idOrName: string }) {
  const data = useData(
    (signal) => api('GET /projects/{project}', { params: { project: idOrName }, signal }),
    [idOrName],
  );
  return (
    <LoadedPage data={data} what="project">
      {(project) => (
        <ProjectPage project={project} base={projectPath(idOrName)} reload={data.reload} />
      )}
    </LoadedPage>
  );
}
