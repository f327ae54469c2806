import { movesFromResult } from '../service/migration-from-run.js';
import { overlay } from '../settings/layers.js';
import { InputError } from '../settings/parse.js';
import type { SettingsInput } from '../settings/settings.js';
import { requestFrom } from './audit-request.js';
import { resultPathNamed } from './diff/operand.js';
import { runAudit } from './run-commands.js';
import { withPlatform, type CommandOptions } from './session.js';

export interface MigrationOptions extends CommandOptions {
  from?: string;
  oldSite?: string;
  newSite?: string;
}

const NAMES = new Map([
  ['migrationFile', 'map'],
  ['oldSite', '--old-site'],
  ['newSite', '--new-site'],
]);

async function oldUrlsOf(map: string | undefined, options: MigrationOptions) {
  const { from } = options;
  if (from === undefined) return { migrationFile: map };
  if (map !== undefined) throw new InputError('Give a map or --from, not both.');
  return withPlatform(options, async (platform) => ({
    migration: movesFromResult(await resultPathNamed(platform, from)),
  }));
}

export async function migrationRequestFrom(map: string | undefined, options: MigrationOptions) {
  const request = await requestFrom([], options);
  const { oldSite, newSite } = options;
  // A staging audit's start URL is where the old URLs are requested, so it outlasts the other sources.
  const { startUrls, staging } = request.settings;
  const given: SettingsInput = {
    ...(staging?.productionHost ? { startUrls } : {}),
    ...(await oldUrlsOf(map, options)),
  };
  const isNamed = ({ migration = [], migrationFile }: SettingsInput) =>
    migration.length > 0 || typeof migrationFile === 'string';
  const sources = isNamed(given) ? given : {};
  const settings = overlay(request.settings, { ...sources, oldSite, newSite });
  if (!isNamed(settings)) {
    throw new InputError(
      'Name the old URLs: legwork migration map.csv, or legwork migration --from RUN.',
    );
  }
  const nameOf = (key: string) => NAMES.get(key) ?? request.nameOf?.(key) ?? key;
  return { ...request, settings, nameOf };
}

export async function migration(map: string | undefined, options: MigrationOptions) {
  return runAudit(await migrationRequestFrom(map, options), options);
}
