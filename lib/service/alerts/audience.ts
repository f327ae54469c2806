import type { Audience } from '../../alerts/audience.js';
import type { Person } from '../../crawl/run/record.js';
import { alertsOf } from '../../settings/alerts.js';
import type { Project } from '../projects/projects.js';

/** Everyone who could hear of something that `person` set up. */
export function wholeAudienceOf(project: Project, person?: Person): Audience {
  const alerts = alertsOf(project);
  return { alerts, webhooks: project.webhooks ?? [], owner: person?.email ?? alerts.ownerEmail };
}

/** With the switch not on, that leaves the owner, for errors. */
export function audienceOf(project: Project, person?: Person): Audience {
  const whole = wholeAudienceOf(project, person);
  if (project.alerts?.enabled) return whole;
  return { ...whole, alerts: { recipients: [], started: false, completed: false }, webhooks: [] };
}
