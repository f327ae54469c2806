import type { ScheduleView } from '../../service/schedules/view.js';
import { secretsAsText } from '../../service/secrets.js';
import type { SettingsInput } from '../../settings/settings.js';
import type { ScheduleDesk } from '../schedules/commands.js';
import type { Deployment } from './deployment.js';

const pathOf = (id: string) => `/schedules/${encodeURIComponent(id)}`;

function bodyOf({ settings, ...rest }: { settings?: SettingsInput }) {
  return { ...rest, settings: secretsAsText(settings, process.env) };
}

export function deskOf(deployment: Deployment): ScheduleDesk {
  type Project = { id: string; name: string; settings: SettingsInput };
  return {
    async zoneOf(project) {
      for await (const { id, name, settings } of deployment.list<Project>('/projects')) {
        if (project === id || project === name) return settings.timeZone ?? null;
      }
      return null;
    },
    add: (project, asked) =>
      deployment.ask('/schedules', { method: 'POST', body: { project, ...bodyOf(asked) } }),
    edit: (id, changes) => deployment.ask(pathOf(id), { method: 'PATCH', body: bodyOf(changes) }),
    async list(project) {
      const views = [];
      for await (const view of deployment.list<ScheduleView>('/schedules', { project })) {
        views.push(view);
      }
      return views;
    },
    cancel: (id) => deployment.ask(`${pathOf(id)}/cancel`, { method: 'POST' }),
    cancelRuns: (ids) => deployment.ask('/crawl-log/cancel', { method: 'POST', body: { ids } }),
    log: (query) => deployment.ask('/crawl-log', { query: { ...query } }),
  };
}
