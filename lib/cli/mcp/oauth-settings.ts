import { OAuthSettings } from '../../oauth/settings.js';
import { InputError, parseInput } from '../../settings/parse.js';
import type { OAuthFlags } from './oauth-flags.js';

const FLAGS: Record<string, string> = {
  issuer: '--oauth-issuer',
  resource: '--oauth-resource',
  allow: '--oauth-allow',
  audience: '--oauth-audience',
  clientIds: '--oauth-client',
  readScope: '--oauth-read-scope',
  writeScope: '--oauth-write-scope',
};

function admissionFrom(rule: string, account: string | undefined) {
  const [, claim, value] = /^([^=]+)=(.+)$/.exec(rule) ?? [];
  if (claim === undefined) throw new InputError('--oauth-allow: must be CLAIM=VALUE.');
  return { claim, value, account };
}

/** Null when no flag asks for OAuth. `origin` is where the server listens. */
export function oauthSettingsFrom(flags: OAuthFlags, origin: string): OAuthSettings | null {
  if (!Object.keys(flags).some((name) => name.startsWith('oauth'))) return null;
  const settings = {
    issuer: flags.oauthIssuer,
    resource: flags.oauthResource ?? `${origin}/mcp`,
    allow: (flags.oauthAllow ?? []).map((rule) => admissionFrom(rule, flags.oauthAccount)),
    audience: flags.oauthAudience,
    clientIds: flags.oauthClient,
    readScope: flags.oauthReadScope,
    writeScope: flags.oauthWriteScope,
    announcePkce: flags.oauthAnnouncePkce,
  };
  return parseInput(OAuthSettings, settings, (name) => FLAGS[name] ?? name);
}
