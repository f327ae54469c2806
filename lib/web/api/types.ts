import type { Reply } from './client.js';

export type Me = Reply<'GET /me'>;
export type Audit = Reply<'GET /audits/{runId}'>;
export type AuditRow = Reply<'GET /audits'>['items'][number];
export type Project = Reply<'GET /projects/{project}'>;
export type Schedule = Reply<'GET /schedules/{scheduleId}'>;
export type Alerts = Reply<'GET /projects/{project}/alerts'>;
export type Connector = Reply<'GET /projects/{project}/connectors/{connector}'>;

/** What each tab of a project gets. */
export interface OfProject {
  project: Project;
  reload: () => void;
}
