import type { ComponentChildren } from 'preact';
import { Credits } from '../account/credits.js';
import { Installation } from '../account/installation.js';
import { Keys } from '../account/keys.js';
import { AuditView } from '../audits/audit.js';
import { Audits } from '../audits/audits.js';
import { NewAudit } from '../new-audit/new-audit.js';
import { ProjectView } from '../projects/project.js';
import { Projects } from '../projects/projects.js';
import { match } from '../router.js';
import { CrawlLog } from '../schedules/crawl-log.js';
import { Page } from '../ui/page.js';

type View = (params: Record<string, string>) => ComponentChildren;

/** The server must know each first segment: see lib/api/web-app.ts. */
const VIEWS: Record<string, View> = {
  '/': () => <Projects />,
  '/projects': () => <Projects />,
  '/projects/:project/*': ({ project = '' }) => <ProjectView key={project} idOrName={project} />,
  '/log': () => <CrawlLog />,
  '/keys': () => <Keys />,
  '/credits': () => <Credits />,
  '/installation': () => <Installation />,
  '/audits': () => <Audits />,
  '/new': () => <NewAudit />,
  '/audits/:runId/*': ({ runId = '' }) => <AuditView key={runId} runId={runId} />,
};

function NoSuchView() {
  return (
    <Page title="There is no such page">
      <p>
        Check the address, or <a href="/">go to your projects</a>.
      </p>
    </Page>
  );
}

export function viewAt(path: string): ComponentChildren {
  for (const [pattern, view] of Object.entries(VIEWS)) {
    const params = match(pattern, path);
    if (params !== null) return view(params);
  }
  return <NoSuchView />;
}
