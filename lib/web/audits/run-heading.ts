import { clip } from '../../audit/format.js';
import { hostOf, isHttpUrl } from '../../scope/url.js';
import type { AuditRow } from '../api/types.js';
import { projectPath } from '../paths.js';
import type { Crumb } from '../ui/page.js';

export const titleOf = (site: string) =>
  clip(isHttpUrl(site) ? hostOf(site) : site || 'Audit', 260);

export function crumbsOf({ project, projectId }: Pick<AuditRow, 'project' | 'projectId'>): Crumb[] {
  if (project === null || projectId === null) return [['Audits', '/audits']];
  return [
    ['Projects', '/'],
    [project, projectPath(projectId)],
  ];
}
