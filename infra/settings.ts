import { Token } from 'aws-cdk-lib';
import { z } from 'zod';
import { isSecureUrl, OAuthSettings } from '../lib/oauth/settings.js';
import { DeploymentLimits } from '../lib/settings/deployment.js';
import { InputError } from '../lib/settings/parse.js';

const whole = (least: number, most: number) => z.int().min(least).max(most);
const isToken = (text: string) => Token.isUnresolved(text);
const TOPIC_ARN = /^arn:[\w-]+:sns:[\w-]+:\d{12}:[\w-]+$/;
/** The other variables take up to 1 KB of Lambda's 4, and a Cognito pool's settings 500 bytes. */
const MAX_LIMITS_BYTES = 3000;
const COGNITO_BYTES = 500;
/** The only periods that CloudWatch Logs takes. */
const LOG_RETENTIONS = [
  1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288,
  3653,
] as const;

const orToken = (schema: z.ZodType<string>) =>
  z.string().superRefine((text, context) => {
    const [issue] = isToken(text) ? [] : (schema.safeParse(text).error?.issues ?? []);
    if (issue !== undefined) context.addIssue(issue.message);
  });

// The defaults fit a new account, which may have 10 concurrent executions of 3,008 MB at most.
const StackSettings = DeploymentLimits.safeExtend({
  /** How many runs crawl at once. The others wait in the queue. SQS allows no cap below 2. */
  legConcurrency: whole(2, 1000).default(5),
  analysisConcurrency: whole(2, 1000).default(2),
  /** By default it follows `maxPages`. */
  legMemoryMb: whole(512, 10_240).optional(),
  /** What a leg has beside its frontier. */
  workerMemoryMb: whole(512, 10_240).default(768),
  /** Adds a queue and a function with Chromium, for rendered runs. */
  render: z.boolean().default(false),
  renderConcurrency: whole(2, 1000).default(2),
  renderMemoryMb: whole(1600, 10_240).default(3008),
  analysisMemoryMb: whole(512, 10_240).default(3008),
  /** The /tmp of each function that opens result files. */
  analysisDiskMb: whole(512, 10_240).default(4096),
  apiMemoryMb: whole(512, 10_240).default(1769),
  /** For all callers together. A burst may be twice as many. */
  apiRequestsPerSecond: whole(1, 2500).default(20),
  /** Your own domain for the API, which you map to it yourself. */
  publicUrl: orToken(
    z.string().refine((text) => isSecureUrl(text) && URL.parse(text)?.origin === text, {
      error: 'must be an https origin without a closing slash, such as https://audits.example.com',
    }),
  ).optional(),
  /** An existing issuer whose tokens /mcp takes. */
  oauth: OAuthSettings.omit({ resource: true })
    .extend({ issuer: orToken(OAuthSettings.shape.issuer) })
    .optional(),
  /** Makes a Cognito pool to be that issuer. */
  cognito: z
    .strictObject({
      /** Where assistants return after signing in. */
      callbackUrls: z.array(z.url()).min(1).max(100),
      domainPrefix: z
        .string()
        .regex(/^(?!.*(?:aws|amazon|cognito))[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/, {
          error: 'must be lower-case letters, digits and dashes, without aws, amazon or cognito',
        })
        .optional(),
    })
    .optional(),
  logRetentionDays: z.literal(LOG_RETENTIONS).default(30),
  /** How long a crawl's checkpoints are kept. A run cannot resume without them. */
  journalRetentionDays: whole(7, 36_500).default(30),
  /** Deletes result files and reports after this long, in place of archiving them. */
  resultRetentionDays: whole(1, 36_500).optional(),
  /** Gets every alarm, once it has confirmed the subscription. */
  alarmEmail: orToken(z.email('must be an e-mail address')).optional(),
  /** An SNS topic of your own that gets every alarm. */
  alarmTopicArn: orToken(z.string().regex(TOPIC_ARN, 'must be the ARN of an SNS topic')).optional(),
})
  .refine(({ oauth, cognito }) => oauth === undefined || cognito === undefined, {
    path: ['cognito'],
    error: 'give either this or oauth, as /mcp takes the tokens of one issuer',
  })
  .refine((given) => given.resultRetentionDays === undefined || given.archiveAfterMonths === null, {
    path: ['archiveAfterMonths'],
    error: 'must be null beside resultRetentionDays, as an archive would outlive that limit',
  });
export type StackSettings = z.output<typeof StackSettings>;
export type LegworkProps = z.input<typeof StackSettings>;

/** The defaults of analysis grow with the page ceiling, at these rates. See docs/output.md. */
const PAGES_A_MB_OF_DISK = 100;
const PAGES_A_MB_OF_MEMORY = 150;

function sizedForItsPages(settings: StackSettings, given: LegworkProps): StackSettings {
  const sized = (least: number, pagesAMb: number) =>
    Math.max(least, Math.ceil(settings.maxPages / pagesAMb));
  return {
    ...settings,
    analysisMemoryMb:
      given.analysisMemoryMb ?? sized(settings.analysisMemoryMb, PAGES_A_MB_OF_MEMORY),
    analysisDiskMb: given.analysisDiskMb ?? sized(settings.analysisDiskMb, PAGES_A_MB_OF_DISK),
  };
}

export function parseStackSettings(input: unknown): StackSettings {
  const isDeleting = (input as LegworkProps | null)?.resultRetentionDays !== undefined;
  const given = isDeleting ? { archiveAfterMonths: null, ...(input as object) } : input;
  const parsed = StackSettings.safeParse(given);
  if (parsed.success) return sizedForItsPages(parsed.data, input as LegworkProps);
  const problems = parsed.error.issues.map((issue) =>
    issue.code === 'unrecognized_keys' && issue.path.length === 0
      ? `${issue.keys.join(', ')}: no such setting. There are: ${Object.keys(StackSettings.shape).join(', ')}`
      : `${issue.path.join('.') || 'settings'}: ${issue.message}`,
  );
  throw new InputError(["Legwork's stack settings are not valid.", ...problems].join('\n  '));
}

/** cdk.json gives an object; `-c` gives the text as it was typed. */
export function settingsFromContext(context: unknown): StackSettings {
  if (typeof context !== 'string') return parseStackSettings(context ?? {});
  let input: unknown;
  try {
    input = JSON.parse(context);
  } catch {
    throw new InputError(
      `The context value legwork must be JSON, as in -c legwork='{"maxPages":1000}'. It is: ${context}`,
    );
  }
  return parseStackSettings(input);
}

/** The part that the functions read. */
export function limitsOf(settings: StackSettings): DeploymentLimits {
  const entries = Object.entries(settings).filter(([name]) => name in DeploymentLimits.shape);
  const limits = DeploymentLimits.parse(Object.fromEntries(entries));
  const most = MAX_LIMITS_BYTES - (settings.cognito ? COGNITO_BYTES : 0);
  if (Buffer.byteLength(JSON.stringify([limits, settings.oauth])) <= most) return limits;
  throw new InputError(
    `excludedExternalHosts, excludedExternalPaths and oauth must fit in about ${most} bytes, as Lambda allows 4 KB of environment.`,
  );
}
