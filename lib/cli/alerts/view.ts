import type { SentLog, ShownAlerts } from '../../service/calls/alerts.js';
import type { CommandOptions } from '../session.js';
import { answer, answerJson, tell } from '../terminal.js';

const joined = (items: (string | false)[]) => items.filter(Boolean).join(', ') || 'none';

export function showAlerts(project: string, alerts: ShownAlerts, { json }: CommandOptions): void {
  if (json) return answerJson(alerts);
  const { ownerEmail, indexableDropPercent: drop } = alerts;
  const rows = {
    List: joined(alerts.recipients),
    Webhooks: joined(alerts.webhooks.map(({ name, events }) => `${name} (${events.join(', ')})`)),
    'New findings': joined(alerts.findings),
    'Tracked values': joined(alerts.extracted),
    'Other news': joined([
      alerts.robotsTxt && 'robots.txt',
      alerts.pinnedUrls && 'pinned URLs',
      drop !== null && `${drop}% fewer indexable pages`,
    ]),
    Owner: `whoever starts a run${ownerEmail === null ? '' : `, or else ${ownerEmail}`}`,
    "Owner's mails": joined([
      'errors',
      alerts.started && 'started',
      alerts.completed && 'completed',
    ]),
    'Report link': alerts.shareReport ? 'needs no key' : 'needs a key',
  };
  answer(`Alerts of ${project} are ${alerts.enabled ? 'on' : 'off'}.`);
  for (const [label, value] of Object.entries(rows)) answer(`  ${label.padEnd(15)} ${value}`);
}

export function sentLineOf({ state, kind, channel, to, reason }: SentLog['items'][number]): string {
  const whom = channel === 'webhook' ? `webhook ${to ?? ''}` : (to ?? 'the owner');
  return `${state.padEnd(7)}  ${kind.padEnd(9)}  ${whom}${reason === null ? '' : `: ${reason}`}`;
}

export function showSent(log: SentLog, { json }: CommandOptions): void {
  if (json) return answerJson(log);
  for (const item of log.items) answer(sentLineOf(item));
  if (log.isOpen) tell('More may yet be sent.');
  else if (log.items.length === 0) tell('Nothing was sent: alerts were off, or there was no news.');
}
