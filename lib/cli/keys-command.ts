import { z } from 'zod';
import { DEFAULT_ACCOUNT } from '../crawl/run/record.js';
import { LOCAL_CALLER } from '../service/accounts/caller.js';
import { AccountName, createKey, KeyFields, listKeys } from '../service/accounts/keys.js';
import { revokeKey, type ApiKey } from '../service/accounts/keys.js';
import { projectAmong } from '../service/calls/access.js';
import { projectNames } from '../service/projects/project-names.js';
import { noSuchProject } from '../service/projects/projects.js';
import { parseInput } from '../settings/parse.js';
import { withPlatform, type CommandOptions } from './session.js';
import { answer, answerJson, tell } from './terminal.js';

export interface KeyOptions extends CommandOptions {
  name?: string;
  email?: string;
  account?: string;
  readOnly?: boolean;
}

const flagOf = (key: string) => `--${key}`;

export function accountOf({ account = DEFAULT_ACCOUNT }: KeyOptions): string {
  const Named = z.object({ account: AccountName });
  return parseInput(Named, { account }, flagOf).account;
}

export function keyFieldsOf({ name = LOCAL_CALLER.holder.name, email, readOnly }: KeyOptions) {
  return parseInput(KeyFields, { name, email, readOnly }, flagOf);
}

/** Takes a whole token too, which is what someone who has found one has. */
export function keyIdOf(typed: string): string {
  return /^lw_([^_]*)/.exec(typed)?.[1] ?? typed;
}

function describeKey({ id, account, name, email, readOnly, projectId, revokedAt }: ApiKey): string {
  const parts = [
    email === null ? name : `${name} <${email}>`,
    `account ${account}`,
    readOnly && 'read-only',
    projectId !== null && `only project ${projectId}`,
    revokedAt !== null && `revoked ${revokedAt.slice(0, 10)}`,
  ];
  return `${id}  ${parts.filter(Boolean).join(', ')}`;
}

export function showNewKey(key: ApiKey & { token: string }, { json }: KeyOptions): void {
  if (json) return answerJson(key);
  tell(`${describeKey(key)}\nOnly a hash is stored, so the key is shown just this once.`);
  answer(key.token);
}

export function showKeys(keys: ApiKey[], { json }: KeyOptions): void {
  if (json) answerJson(keys);
  else if (keys.length === 0) tell('There are no keys. `legwork keys create` makes one.');
  else answer(keys.map(describeKey).join('\n'));
}

export function create(options: KeyOptions): Promise<void> {
  const [account, fields] = [accountOf(options), keyFieldsOf(options)];
  return withPlatform(options, async (platform) => {
    let projectId = null;
    if (options.project !== undefined) {
      const names = await projectNames(platform.records, account);
      projectId = projectAmong(names, options.project)?.id;
      if (projectId === undefined) throw noSuchProject(options.project, names);
    }
    const { key, token } = await createKey(platform, { account, projectId }, fields);
    showNewKey({ ...key, token }, options);
  });
}

export function list(options: KeyOptions): Promise<void> {
  return withPlatform(options, async (platform) => {
    showKeys(await listKeys(platform, options.account ?? null), options);
  });
}

export function revoke(typed: string, options: KeyOptions): Promise<void> {
  return withPlatform(options, async (platform) => {
    showKeys([await revokeKey(platform, null, keyIdOf(typed))], options);
  });
}
