import { z } from 'zod';
import { assertCallersToSet, legsFor, type CallerLimits } from './caller-limits.js';
import { ArchiveAfterMonths, withInstallation } from './installation.js';
import { InputError, parseSettings } from './parse.js';
import { EXTERNAL_EXCLUSIONS } from './requests.js';
import { SettingsObject, type Settings } from './settings.js';

const whole = (least: number, most: number) => z.int().min(least).max(most);

const MOST_LEGS = 5;

/** What the operator of a deployment decides. The stack checks them, and hands them to each function. */
export const DeploymentLimits = z
  .strictObject({
    /** How long a leg starts requests. Its function may run a minute longer, and Lambda allows 15. */
    legSeconds: whole(1, 840).default(240),
    /** For each 500 pages of `maxPages`. A run of the start function is one chain, and has no more. */
    maxLegs: whole(1, MOST_LEGS).default(MOST_LEGS),
    /** The ceiling on a run's `maxPages`, and its default. */
    maxPages: whole(1, 1_000_000).default(500),
    /** The most that crawl one run at once. 1 turns cluster crawls off. */
    maxWorkers: whole(1, 32).default(8),
    checkpointSeconds: whole(1, 60).default(20),
    sweepEveryMinutes: whole(1, 60).default(10),
    /** How long a run's checkpoint must be idle before the sweep revives it. */
    reviveAfterSeconds: whole(2, 3600).default(360),
    deadAfterSeconds: whole(3, 86_400).default(1800),
    /** Lets callers name private and loopback hosts as start URLs. */
    allowPrivate: z.boolean().default(false),
    archiveAfterMonths: ArchiveAfterMonths,
    /** Those from which a project may choose to crawl. */
    regions: z
      .array(
        z.string().regex(/^[a-z]{2,4}(?:-[a-z]+)+-\d+$/, 'must be a region, such as eu-west-1'),
      )
      .max(16)
      .default([]),
    /** The sender of all mail, which SES must have verified. Without one, none is sent. */
    mailFrom: z.email('must be an e-mail address').nullable().default(null),
    /** SES's sandbox takes one. */
    mailsPerSecond: whole(1, 1000).default(1),
    ...EXTERNAL_EXCLUSIONS,
    /** Without a password: it would stand in the template and in the functions' environment. */
    proxy: z
      .string()
      .regex(/^https?:\/\/[^@\s]+$/, {
        error: 'must be an http or https URL without a user name or password',
      })
      .nullable()
      .default(null),
  })
  .refine((limits) => limits.reviveAfterSeconds > limits.checkpointSeconds, {
    path: ['reviveAfterSeconds'],
    error: 'must be more than checkpointSeconds, or a healthy run would look idle',
  })
  .refine((limits) => limits.deadAfterSeconds > limits.reviveAfterSeconds, {
    path: ['deadAfterSeconds'],
    error: 'must be more than reviveAfterSeconds, or a run would die before it is revived',
  });
export type DeploymentLimits = z.output<typeof DeploymentLimits>;

/** What holds for the HTTP API, MCP and schedules. */
export function callerLimitsOf(limits: DeploymentLimits): CallerLimits {
  const { maxPages, legSeconds, allowPrivate, regions } = limits;
  const { excludedExternalHosts, excludedExternalPaths, proxy } = limits;
  return {
    maxPages,
    maxLegs: (legsFor(maxPages) / MOST_LEGS) * limits.maxLegs,
    legSeconds,
    allowPrivate,
    regions,
    raisedWith: 'the stack setting maxPages',
    installation: { excludedExternalHosts, excludedExternalPaths, proxy },
  };
}

const CAPPED = ['maxPages', 'maxLegs', 'legSeconds'] as const;

function assertWithin(limits: DeploymentLimits, settings: Partial<Settings>): void {
  for (const name of CAPPED) {
    if (settings[name] !== null && (settings[name] ?? 0) <= limits[name]) continue;
    throw new InputError(
      `${name}: this deployment's ceiling is ${limits[name]}, which the stack setting ${name} sets.`,
    );
  }
}

/** A caller's settings, with the deployment's limits as their defaults and their ceilings. */
export function parseSettingsWithin(limits: DeploymentLimits, input: unknown): Settings {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) {
    throw new InputError('The settings must be an object, such as {"startUrls": ["example.com"]}.');
  }
  const { maxPages, maxLegs, legSeconds } = limits;
  const given = Object.entries(input).filter(([, value]) => value !== undefined);
  const settings = parseSettings({ maxPages, maxLegs, legSeconds, ...Object.fromEntries(given) });
  assertCallersToSet(settings);
  if (settings.trustLastmod)
    throw new InputError('trustLastmod: needs a project, and this run has none.');
  assertWithin(limits, settings);
  const { excludedExternalHosts, excludedExternalPaths, proxy } = limits;
  return parseSettings(
    withInstallation(
      { ...settings, proxy },
      { excludedExternalHosts, excludedExternalPaths, proxy },
    ),
  );
}

const Extension = z.strictObject({
  extend: z.string().min(1),
  maxPages: SettingsObject.shape.maxPages.unwrap().optional(),
  speed: SettingsObject.shape.speed.unwrap().optional(),
});

/** Reads `{extend, maxPages, speed}`, where `maxPages` defaults to the ceiling. Null for anything without `extend`. */
export function parseExtensionWithin(limits: DeploymentLimits, input: unknown) {
  if (typeof input !== 'object' || input === null || !('extend' in input)) return null;
  const parsed = Extension.safeParse(input);
  if (!parsed.success) throw new InputError(z.prettifyError(parsed.error));
  const { extend: runId, maxPages = limits.maxPages, speed } = parsed.data;
  assertWithin(limits, { maxPages });
  return { runId, changes: { maxPages, maxLegs: limits.maxLegs, speed } };
}
