import { z } from 'zod';
import { CHECK_CODES } from '../facts/check-codes.js';
import { DEFAULT_ALERTS } from './default-alerts.js';
import { compiling } from './fields.js';
import { nearest } from './nearest.js';

const MAX_RECIPIENTS = 50;
export const MAX_WEBHOOKS = 5;

export const NOTICE_KINDS = ['alert', 'error', 'started', 'completed'] as const;
export type NoticeKind = (typeof NOTICE_KINDS)[number];

const NO_ADDRESS = 'must be one mail address, such as seo@example.com';
/** What a browser's form takes: ASCII, with no name, space or comma that could add a header or a recipient. */
export const MailAddress = z
  .email({ pattern: z.regexes.html5Email, error: NO_ADDRESS })
  .max(254, { error: NO_ADDRESS });

const CHOICES: readonly string[] = ['error', 'warning', 'notice', ...CHECK_CODES];

const FindingChoice = compiling((choice) => {
  if (CHOICES.includes(choice)) return;
  const other = nearest(choice, CHOICES);
  throw new Error(
    `${JSON.stringify(choice.slice(0, 60))} is neither a severity nor the code of a check${other === undefined ? '' : `. The nearest is ${other}`}`,
  );
});

function upTo<Item extends z.ZodType>(most: number, item: Item) {
  return z
    .array(item, { error: 'must be a list' })
    .max(most, { error: `must have ${most} entries at most` });
}

const onOrOff = z.boolean({ error: 'must be true or false' });
const PERCENT = { error: 'must be a percentage from 1 to 100' };

export const Alerts = z.strictObject({
  enabled: onOrOff.describe('The switch.'),
  recipients: upTo(MAX_RECIPIENTS, MailAddress).describe('The alert list.'),
  ownerEmail: MailAddress.nullable().describe('For a run whose starter has no address.'),
  started: onOrOff.describe("Mail a run's starter when it starts."),
  completed: onOrOff.describe("Mail a run's starter when it ends well."),
  findings: upTo(CHOICES.length, FindingChoice).describe(
    'Check codes, and severities (error, warning, notice), which stand for faults only.',
  ),
  extracted: upTo(50, z.string().min(1).max(100)).describe('Names of extracted values to track.'),
  robotsTxt: onOrOff,
  pinnedUrls: onOrOff,
  indexableDropPercent: z.number(PERCENT).min(1, PERCENT).max(100, PERCENT).nullable(),
  shareReport: onOrOff.describe('The link in a mail opens the report without a key.'),
});
export type Alerts = z.output<typeof Alerts>;

/** Each field that is given replaces the project's. */
export const AlertChanges = Alerts.partial();
export type AlertChanges = z.output<typeof AlertChanges>;

export function alertsOf({ alerts }: { alerts?: AlertChanges }): Alerts {
  return { ...DEFAULT_ALERTS, ...alerts };
}

export const WebhookName = z
  .string()
  .regex(/^[A-Za-z\d][\w-]{0,39}$/, { error: 'must be up to 40 letters, digits, - and _' });

export const NewWebhook = z.strictObject({
  name: WebhookName.describe('One of the same name is replaced.'),
  url: compiling((text) => {
    const url = text.length > 2000 ? null : URL.parse(text);
    if (url === null || !/^https?:$/.test(url.protocol)) throw new Error('must be an https URL');
    if (url.username + url.password !== '') throw new Error('must hold no user name or password');
  }),
  secret: z
    .string()
    .regex(/^whsec_(?:[A-Za-z\d+/]{4}){8,21}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/, {
      error: 'must be whsec_ and then 24 to 64 bytes in base64',
    })
    .optional()
    .describe('Signs each request. Without it, one is made.'),
  events: z
    .array(z.enum(NOTICE_KINDS))
    .min(1, { error: 'must name an event' })
    .max(NOTICE_KINDS.length)
    .optional()
    .describe('By default only alert.'),
});
export type NewWebhook = z.output<typeof NewWebhook>;

export interface Webhook {
  name: string;
  events: NoticeKind[];
  sealedUrl: string;
  sealedSecret: string;
  /** Whether whoever added it could name private hosts. */
  allowPrivate: boolean;
}
