import { Page } from '../ui/page.js';

export function NewAudit() {
  return <Page title="New audit" />;
}
