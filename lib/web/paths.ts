export const projectPath = (idOrName: string) => `/projects/${encodeURIComponent(idOrName)}`;
export const auditPath = (runId: string) => `/audits/${encodeURIComponent(runId)}`;

/** The New audit form, filled in from a project, if any, whose settings it can also save. */
export const projectFormPath = (id: string | null) =>
  id === null ? '/new' : `/new?project=${encodeURIComponent(id)}`;

export const connectorsPath = (project: string) => `${projectPath(project)}/connectors`;
export const connectorPath = (project: string, name: string) =>
  `${connectorsPath(project)}/${encodeURIComponent(name)}`;
