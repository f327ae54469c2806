import type { ComponentChildren } from 'preact';
import { AuditView } from '../audits/audit.js';
import { NewAudit } from '../new-audit/new-audit.js';
import { match } from '../router.js';
import { Page } from '../ui/page.js';

type View = (params: Record<string, string>) => ComponentChildren;

/** The server must know each first segment: see lib/api/web-app.ts. */
const VIEWS: Record<string, View> = {
  '/new': () => <NewAudit />,
  '/audits/:runId/*': ({ runId = '' }) => <AuditView key={runId} runId={runId} />,
};

export function NoSuchView() {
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
