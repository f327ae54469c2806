import type { Platform } from '../platform/ports.js';
import { Installation, type Exclusions } from '../settings/installation.js';
import { parseInput } from '../settings/parse.js';
import { sealSecrets, unmaskSecrets } from './secrets.js';
import { VersionedRecord } from '../platform/versioned-record.js';

const KEY = { collection: 'installation', id: 'settings' };
const FORMAT_VERSION = 1;

function recordOn({ records }: Platform) {
  return new VersionedRecord<{ settings: Installation }>(records, KEY, FORMAT_VERSION);
}

export async function readInstallation(platform: Platform): Promise<Installation> {
  return Installation.parse((await recordOn(platform).read())?.settings ?? {});
}

export async function replaceInstallation(platform: Platform, input: unknown): Promise<void> {
  const given = unmaskSecrets(parseInput(Installation, input), await readInstallation(platform));
  const settings = sealSecrets(given, platform.secrets);
  await recordOn(platform).update(() => ({ settings }));
}

/** Leaves every other setting as it is stored, sealed secrets included. */
export async function changeExclusions(platform: Platform, changes: Partial<Exclusions>) {
  await recordOn(platform).update((stored) => ({
    settings: { ...(stored?.settings ?? Installation.parse({})), ...changes },
  }));
}
