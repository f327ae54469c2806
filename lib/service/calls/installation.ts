import { z } from 'zod';
import type { Exclusions } from '../../settings/installation.js';
import { InputError, parseInput } from '../../settings/parse.js';
import { EXTERNAL_EXCLUSIONS } from '../../settings/requests.js';
import { SettingsObject, type Settings } from '../../settings/settings.js';
import type { Call } from '../accounts/caller.js';
import { isOperator } from '../accounts/keys.js';
import { changeExclusions, readInstallation } from '../installation.js';
import { Refusal } from '../refusal.js';

const ExclusionLists = z.strictObject(EXTERNAL_EXCLUSIONS);

export interface ShownExclusions extends Exclusions {
  whyReadOnly: string | null;
}

function whyReadOnly({ limits, caller }: Call): string | null {
  if (limits.installation !== undefined) {
    return "These hold for every account, and come from the stack's settings `excludedExternalHosts` and `excludedExternalPaths`. The operator changes them there, and deploys.";
  }
  if (isOperator(caller)) return null;
  return 'These hold for every account, so only the operator changes them: signed in by the link that `legwork serve` prints, or with `legwork installation`.';
}

/** Any caller may read them, as the settings of each audit show them anyway. Nothing else is shown. */
export async function readExclusions(call: Call): Promise<ShownExclusions> {
  const { excludedExternalHosts, excludedExternalPaths } =
    call.limits.installation ?? (await readInstallation(call.platform));
  return { excludedExternalHosts, excludedExternalPaths, whyReadOnly: whyReadOnly(call) };
}

/** A list that is given replaces the installation's. */
export async function editExclusions(call: Call, sent: z.input<typeof ExclusionLists>) {
  const refusal = whyReadOnly(call);
  if (refusal !== null) throw new Refusal('forbidden', refusal);
  const given = Object.entries(parseInput(ExclusionLists, sent)).filter(([name]) => name in sent);
  await changeExclusions(call.platform, Object.fromEntries(given));
  return readExclusions(call);
}

export function canRender({ web }: Call): boolean {
  try {
    web.assertCanRender?.(SettingsObject.parse({}) as Settings);
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
