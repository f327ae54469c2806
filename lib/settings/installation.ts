import { z } from 'zod';
import { whole } from './fields.js';
import { addTo } from './layers.js';
import { MailSettings } from './mail.js';
import { EXTERNAL_EXCLUSIONS, ProxyUrl } from './requests.js';
import type { SettingsInput } from './settings.js';

/** What holds for every run that one installation starts. */
const RUN_DEFAULTS = z.strictObject({ ...EXTERNAL_EXCLUSIONS, proxy: ProxyUrl });
export type RunDefaults = z.output<typeof RUN_DEFAULTS>;
export type Exclusions = Omit<RunDefaults, 'proxy'>;

export const ArchiveAfterMonths = whole(1)
  .max(1200)
  .nullable()
  .default(12)
  .describe("How long after its end a server archives a run's detail; null never does.");

export const Installation = RUN_DEFAULTS.extend({
  archiveAfterMonths: ArchiveAfterMonths,
  mail: MailSettings.prefault({}),
});
export type Installation = z.output<typeof Installation>;

/** The exclusions add to the run's own. A run that sets `proxy`, even to null, keeps its choice. */
export function withInstallation(
  given: SettingsInput,
  { proxy, excludedExternalHosts, excludedExternalPaths }: RunDefaults,
): SettingsInput {
  const exclusions = { excludedExternalHosts, excludedExternalPaths };
  return { ...addTo(given, exclusions), proxy: given.proxy === undefined ? proxy : given.proxy };
}
