import { addressTest, distinctAddresses } from '../../alerts/audience.js';
import { testMessage } from '../../alerts/run-messages.js';
import { newWebhookSecret } from '../../alerts/webhook.js';
import { CHECKS } from '../../audit/catalogue.js';
import { isSettled } from '../../crawl/run/record.js';
import { HOUR, SECOND } from '../../platform/time.js';
import { AlertChanges, alertsOf, MAX_WEBHOOKS, NewWebhook } from '../../settings/alerts.js';
import type { Alerts, NoticeKind, Webhook } from '../../settings/alerts.js';
import { InputError, parseInput } from '../../settings/parse.js';
import { assertMayWrite, type Call } from '../accounts/caller.js';
import { wholeAudienceOf } from '../alerts/audience.js';
import { deliver } from '../alerts/deliver.js';
import { changeOutbox, emptyOutbox, outboxIdOf, outboxRecord } from '../alerts/outbox.js';
import { withDeliveries, type Delivery, type Outbox } from '../alerts/outbox.js';
import { expectNotices } from '../alerts/owed.js';
import { changeProject, runsOf, type Project } from '../projects/projects.js';
import { Refusal } from '../refusal.js';
import { schedulesOf } from '../schedules/record.js';
import { MASK } from '../secrets.js';
import { ownProject, ownRun } from './access.js';
import { assertOriginAllowed } from './targets.js';

/** With one more send, this stays within API Gateway's 30 seconds. */
const TESTING_MS = 15 * SECOND;
const TESTS_AN_HOUR = 10;
const RUNS_LOOKED_THROUGH = 20;

export interface ShownWebhook {
  name: string;
  events: NoticeKind[];
  url: string;
  secret: string;
}

export interface ShownAlerts extends Alerts {
  webhooks: ShownWebhook[];
}

export interface SentLog {
  /** More may yet be sent. */
  isOpen: boolean;
  items: (Pick<
    Delivery,
    'kind' | 'channel' | 'to' | 'subject' | 'state' | 'reason' | 'attempts'
  > & {
    at: string;
  })[];
}

function shownWebhook({ name, events }: Webhook): ShownWebhook {
  return { name, events, url: MASK, secret: MASK };
}

function shown(project: Project): ShownAlerts {
  return { ...alertsOf(project), webhooks: (project.webhooks ?? []).map(shownWebhook) };
}

function logOf(outbox: Outbox | null): SentLog {
  const items = (outbox?.deliveries ?? []).map((delivery) => {
    const { kind, channel, to, subject, state, reason, attempts, at } = delivery;
    return { kind, channel, to, subject, state, reason, attempts, at: new Date(at).toISOString() };
  });
  const isOpen = Boolean(outbox?.awaits) || items.some(({ state }) => state === 'pending');
  return { isOpen, items };
}

function projectToChange(call: Call, idOrName: string): Promise<Project> {
  assertMayWrite(call.caller);
  return ownProject(call, idOrName);
}

export async function readAlerts(call: Call, idOrName: string): Promise<ShownAlerts> {
  return shown(await ownProject(call, idOrName));
}

function assertComparable(choices: readonly string[] = []): void {
  const timed = CHECKS.find(({ code, nature }) => nature === 'timing' && choices.includes(code));
  if (timed === undefined) return;
  throw new InputError(`findings: ${timed.code} depends on load, so runs are not compared by it.`);
}

/** A name that nothing extracts would never be news. Those already tracked may stay. */
async function assertExtracted({ platform }: Call, project: Project, tracked: string[] = []) {
  const added = tracked.filter((name) => !alertsOf(project).extracted.includes(name));
  if (added.length === 0) return;
  const schedules = await schedulesOf(platform, {
    account: project.account,
    projectId: project.id,
  });
  const ofSchedules = schedules
    .filter(({ dueAt }) => dueAt !== null)
    .map(({ settings, projectSettings }) => settings.extractions ?? projectSettings.extractions);
  const rules = [project.settings.extractions, ...ofSchedules].flatMap((each) => each ?? []);
  const names = [...new Set(rules.map(({ name }) => name))];
  const unknown = added.find((name) => !names.includes(name));
  if (unknown === undefined) return;
  const hint =
    names.length === 0 ? 'Add it to its extractions first' : `It extracts ${names.join(', ')}`;
  throw new InputError(
    `Project ${project.name} extracts no ${JSON.stringify(unknown)}, so that cannot be tracked. ${hint}.`,
  );
}

async function coverRunningAudits({ platform }: Call, project: Project): Promise<void> {
  let looked = 0;
  for await (const run of runsOf(platform, project)) {
    if (!isSettled(run) && run.resultKey === null) await expectNotices(platform, run, 'end');
    if (++looked === RUNS_LOOKED_THROUGH) return;
  }
}

export async function changeAlerts(
  call: Call,
  idOrName: string,
  sent: AlertChanges,
): Promise<ShownAlerts> {
  const project = await projectToChange(call, idOrName);
  const given = Object.entries<unknown>(parseInput(AlertChanges, sent));
  const changes: AlertChanges = Object.fromEntries(
    given.filter(([, value]) => value !== undefined),
  );
  assertComparable(changes.findings);
  await assertExtracted(call, project, changes.extracted);
  if (changes.recipients) changes.recipients = distinctAddresses(changes.recipients);
  const changed = await changeProject(call.platform, project, ({ alerts }) => ({
    alerts: { ...alerts, ...changes },
  }));
  if (changes.enabled) await coverRunningAudits(call, changed);
  return shown(changed);
}

/** This answer alone shows a secret that was made for the webhook. */
export async function addWebhook(
  call: Call,
  idOrName: string,
  sent: NewWebhook,
): Promise<ShownWebhook> {
  const { platform, limits } = call;
  const project = await projectToChange(call, idOrName);
  const { name, url, secret: own, events = ['alert'] } = parseInput(NewWebhook, sent);
  await assertOriginAllowed(call, new URL(url), { named: "The webhook's URL", to: 'call' });
  const secret = own ?? newWebhookSecret();
  const webhook: Webhook = {
    name,
    events,
    sealedUrl: platform.secrets.seal(url),
    sealedSecret: platform.secrets.seal(secret),
    allowPrivate: limits.allowPrivate,
  };
  await changeProject(platform, project, ({ webhooks = [] }) => {
    const others = webhooks.filter((each) => each.name !== name);
    if (others.length < MAX_WEBHOOKS) return { webhooks: [...others, webhook] };
    throw new Refusal('conflict', `A project has ${MAX_WEBHOOKS} webhooks at most.`);
  });
  return { ...shownWebhook(webhook), ...(own === undefined && { secret }) };
}

export async function removeWebhook(call: Call, idOrName: string, name: string) {
  const project = await projectToChange(call, idOrName);
  const changed = await changeProject(call.platform, project, ({ webhooks = [] }) => {
    const others = webhooks.filter((each) => each.name !== name);
    if (others.length < webhooks.length) return { webhooks: others };
    throw new Refusal('not-found', `The project has no webhook ${JSON.stringify(name)}.`);
  });
  return shown(changed);
}

/** To the list, the caller and every webhook, whatever the switch says. Each gets one attempt. */
export async function sendTestAlert(call: Call, idOrName: string): Promise<SentLog> {
  const { platform, caller } = call;
  const project = await projectToChange(call, idOrName);
  const now = platform.clock.now();
  const message = testMessage(project.name, new Date(now).toISOString());
  const addressed = addressTest(wholeAudienceOf(project, caller.holder), message);
  if (addressed.length === 0) {
    throw new Refusal('conflict', 'There is nobody to send to: add a recipient or a webhook.');
  }
  const id = outboxIdOf(project.id, 'test');
  const outbox = await changeOutbox(platform, id, (last) => {
    const times = last === null ? [] : [...(last.earlierTests ?? []), last.createdAt];
    const earlierTests = times.filter((time) => time > now - HOUR);
    if (earlierTests.length >= TESTS_AN_HOUR) {
      throw new Refusal(
        'conflict',
        `A project sends ${TESTS_AN_HOUR} test alerts an hour at most.`,
      );
    }
    return withDeliveries({ ...emptyOutbox(project, now), earlierTests }, addressed, now);
  });
  return logOf(outbox && (await deliver(call, id, outbox, { until: now + TESTING_MS })));
}

/** What was sent or refused about a run, and why. */
export async function sentAbout(call: Call, runId: string): Promise<SentLog> {
  await ownRun(call, runId);
  return logOf(await outboxRecord(call.platform, runId).read());
}
