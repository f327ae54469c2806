import type { z } from 'zod';
import { assertMayWrite, type Call } from '../accounts/caller.js';
import { createKey, isOperator, listKeys, revokeKey } from '../accounts/keys.js';
import type { ApiKey, KeyFields } from '../accounts/keys.js';
import { Refusal } from '../refusal.js';
import { ownProject } from './access.js';

/** A key that is limited to a project sees only that project's. */
export async function visibleKeys({ platform, caller }: Call): Promise<ApiKey[]> {
  const keys = await listKeys(platform, caller.account);
  return keys.filter(
    ({ projectId }) => caller.projectId === null || projectId === caller.projectId,
  );
}

/** The new key never has more rights than the caller. */
export async function addKey(
  call: Call,
  { project, ...fields }: z.input<typeof KeyFields> & { project?: string },
): Promise<{ key: ApiKey; token: string }> {
  const { platform, caller } = call;
  assertMayWrite(caller);
  const wanted = project ?? caller.projectId;
  const projectId = wanted === null ? null : (await ownProject(call, wanted)).id;
  return createKey(platform, { account: caller.account, projectId }, fields);
}

export async function revokeOwnKey(call: Call, id: string): Promise<ApiKey> {
  assertMayWrite(call.caller);
  if (!(await visibleKeys(call)).some((key) => key.id === id)) {
    throw new Refusal('not-found', `There is no key ${JSON.stringify(id)}.`);
  }
  if (isOperator({ id }) && !isOperator(call.caller)) {
    throw new Refusal('forbidden', "Only the operator can revoke the operator's key.");
  }
  return revokeKey(call.platform, call.caller.account, id);
}
