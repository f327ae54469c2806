import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import type { Platform } from '../../platform/ports.js';
import { parseInput } from '../../settings/parse.js';
import { Refusal } from '../refusal.js';
import { bodyOf, recordsIn, VersionedRecord } from '../../platform/versioned-record.js';
import { LOCAL_CALLER, type Caller } from './caller.js';

const COLLECTION = 'keys';
const FORMAT_VERSION = 1;
/** Only the holder of this one key is known to be the operator. No API call can make it. */
const OPERATOR_KEY_ID = '0'.repeat(16);
const TOKEN = /^lw_([\da-f]{16})_([\da-f]{48})$/;

export const AccountName = z.string().regex(/^[a-z\d][a-z\d._-]{0,62}$/, {
  error: 'must be up to 63 lower-case letters, digits, dots, dashes or underscores',
});

export const KeyFields = z.strictObject({
  name: z
    .string()
    .trim()
    .regex(/^\P{Cc}{1,100}$/u, { error: 'must be one line of up to 100 characters' })
    .describe("The holder's name."),
  email: z
    .email({ error: 'must be a mail address' })
    .max(254)
    .nullable()
    .default(null)
    .describe("The holder's mail address."),
  readOnly: z.boolean().default(false),
});

export interface ApiKey extends z.output<typeof KeyFields> {
  id: string;
  account: string;
  projectId: string | null;
  createdAt: string;
  revokedAt: string | null;
}

interface StoredKey {
  key: ApiKey;
  /** The secret is 192 random bits, so a fast hash is enough. */
  sha256: string;
}

const hashOf = (secret: string) => createHash('sha256').update(secret).digest();

function recordOf({ records }: Platform, id: string) {
  return new VersionedRecord<StoredKey>(records, { collection: COLLECTION, id }, FORMAT_VERSION);
}

export function looksLikeKey(token: string): boolean {
  return token.startsWith('lw_');
}

type Reach = Pick<ApiKey, 'account' | 'projectId'>;

function mint(
  platform: Platform,
  id: string,
  { account, projectId }: Reach,
  fields: z.input<typeof KeyFields>,
) {
  const secret = randomBytes(24).toString('hex');
  const key = {
    id,
    ...parseInput(z.object({ account: AccountName }), { account }),
    ...parseInput(KeyFields, fields),
    projectId,
    createdAt: new Date(platform.clock.now()).toISOString(),
    revokedAt: null,
  };
  const sha256 = hashOf(secret).toString('hex');
  return { stored: { key, sha256 }, token: `lw_${id}_${secret}` };
}

/** The token is returned this once. An account exists as soon as a key names it. */
export async function createKey(
  platform: Platform,
  reach: Reach,
  fields: z.input<typeof KeyFields>,
): Promise<{ key: ApiKey; token: string }> {
  const id = randomBytes(8).toString('hex');
  const { stored, token } = mint(platform, id, reach, fields);
  await recordOf(platform, id).create(stored, { active: false });
  return { key: stored.key, token };
}

/** The token for the sign-in link of `legwork serve`. The one before stops working. */
export async function renewOperatorKey(platform: Platform): Promise<string> {
  const reach = { account: LOCAL_CALLER.account, projectId: null };
  const { stored, token } = mint(platform, OPERATOR_KEY_ID, reach, { name: 'Operator' });
  await recordOf(platform, OPERATOR_KEY_ID).update(() => stored, { active: false });
  return token;
}

export async function removeOperatorKey(platform: Platform): Promise<void> {
  await recordOf(platform, OPERATOR_KEY_ID).remove();
}

export const isOperator = ({ id }: { id: string }) => id === OPERATOR_KEY_ID;

/** The oldest first. `account` is null only for the operator, who sees every account's. */
export async function listKeys({ records }: Platform, account: string | null): Promise<ApiKey[]> {
  const keys: ApiKey[] = [];
  for await (const stored of recordsIn(records, COLLECTION)) {
    const { key } = bodyOf(stored, FORMAT_VERSION) as StoredKey;
    if (account === null || key.account === account) keys.push(key);
  }
  return keys.sort((one, other) => one.createdAt.localeCompare(other.createdAt));
}

export async function revokeKey(
  platform: Platform,
  account: string | null,
  id: string,
): Promise<ApiKey> {
  const missing = new Refusal('not-found', `There is no key ${JSON.stringify(id)}.`);
  if (!/^[\da-f]{16}$/.test(id)) throw missing;
  const now = new Date(platform.clock.now()).toISOString();
  const { key } = await recordOf(platform, id).update(
    (stored) => {
      if (stored === null || (account !== null && stored.key.account !== account)) throw missing;
      return { ...stored, key: { ...stored.key, revokedAt: stored.key.revokedAt ?? now } };
    },
    { active: false },
  );
  return key;
}

export async function removeKeysOf(platform: Platform, account: string, projectId: string) {
  for (const key of await listKeys(platform, account)) {
    if (key.projectId === projectId) await recordOf(platform, key.id).remove();
  }
}

export function callerOf({ id, account, name, email, readOnly, projectId }: ApiKey): Caller {
  return { account, id, holder: { name, email }, readOnly, projectId };
}

/** Null for a token that is malformed, unknown, wrong or revoked. */
export async function authenticate(platform: Platform, token: string): Promise<Caller | null> {
  const [, id, secret = ''] = TOKEN.exec(token) ?? [];
  const stored = id === undefined ? null : await recordOf(platform, id).read();
  if (stored === null || stored.key.revokedAt !== null) return null;
  const isRight = timingSafeEqual(hashOf(secret), Buffer.from(stored.sha256, 'hex'));
  return isRight ? callerOf(stored.key) : null;
}
