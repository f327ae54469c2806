import type { Reply } from './client.js';

export type Me = Reply<'GET /me'>;
export type Audit = Reply<'GET /audits/{runId}'>;
export type AuditRow = Reply<'GET /audits'>['items'][number];
export type Project = Reply<'GET /projects/{project}'>;
export type Schedule = Reply<'GET /schedules/{scheduleId}'>;
export type Alerts = Reply<'GET /projects/{project}/alerts'>;
