import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import { generateKeyPair, UnsecuredJWT } from 'jose';
import { oauthSettingsFrom } from '../../lib/cli/mcp/oauth-settings.js';
import { ResourceServer } from '../../lib/oauth/resource-server.js';
import { OAuthSettings } from '../../lib/oauth/settings.js';
import { serveApi } from '../support/api.js';
import { serveSite } from '../support/site.js';
import { assistantOn, CURRENT, OF_2025, overHttp, UNTITLED } from './assistant.js';
import { CALLBACK, CLIENT_ID, serveProvider, signInAt } from './provider.js';

const BOTH_SCOPES = 'legwork/read legwork/write';

let provider, api;
const settingsFor = (url, more = {}) =>
  OAuthSettings.parse({
    issuer: provider.issuer,
    resource: `${url}/mcp`,
    allow: [
      { claim: 'sub', value: 'user-1', account: 'shop' },
      { claim: 'email', value: 'seo@example.com', account: 'by-mail' },
      { claim: 'cognito:groups', value: 'auditors', account: 'by-group' },
    ],
    clientIds: ['pool-client'],
    ...more,
  });

beforeAll(async () => {
  provider = await serveProvider();
  const flags = { oauthAllow: ['sub=user-1'], oauthAccount: 'shop' };
  api = await serveApi({ oauthIssuer: provider.issuer, ...flags });
});
afterEach(() => {
  provider.isDown = false;
  provider.rewrite = (_path, metadata) => metadata;
  provider.user = { sub: 'user-1', scope: BOTH_SCOPES };
});
afterAll(() => api.close().finally(provider.close));

/** An assistant that knows only the URL of /mcp and its client id. */
function oauthClient(url) {
  const kept = {};
  const authProvider = {
    redirectUrl: CALLBACK,
    clientMetadata: { redirect_uris: [CALLBACK] },
    clientInformation: (context) => ({ client_id: CLIENT_ID, issuer: context?.issuer }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
    redirectToAuthorization: (sentTo) => void (kept.sentTo = sentTo),
  };
  const transport = () => new StreamableHTTPClientTransport(new URL('/mcp', url), { authProvider });
  const signIn = async () => transport().finishAuth(await signInAt(kept.sentTo));
  async function connect(revision = CURRENT) {
    await expect(assistantOn(transport(), revision)).rejects.toThrow(UnauthorizedError);
    await signIn();
    return assistantOn(transport(), revision);
  }
  return { kept, signIn, connect };
}

function post(token, path = '/mcp') {
  const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
  return fetch(api.url + path, { method: 'POST', headers, body: '{}' });
}

describe('the official client', () => {
  test.each([CURRENT, OF_2025])(
    'discovers the issuer and signs in with PKCE, on %s',
    async (revision) => {
      const site = await serveSite({ '/': UNTITLED });
      const { kept, connect } = oauthClient(api.url);
      const { runId } = await (await connect(revision)).audit({ url: site.origin });
      expect(Object.fromEntries(kept.sentTo.searchParams)).toMatchObject({
        code_challenge_method: 'S256',
        resource: `${api.url}/mcp`,
        scope: BOTH_SCOPES,
      });
      const withKey = await overHttp(api.url, await api.keyFor({ account: 'shop' }));
      expect((await withKey.ask('wait_for_audit', { runId })).state).toBe('completed');
      expect((await post(kept.tokens.access_token, '/v1/audits')).status).toBe(401);
    },
  );

  test('reads with the read scope, and steps up to start an audit', async () => {
    const site = await serveSite({ '/': UNTITLED });
    provider.user.scope = 'legwork/read';
    const { signIn, connect } = oauthClient(api.url);
    const { ask, audit } = await connect();
    await ask('list_projects');
    await expect(audit({ url: site.origin })).rejects.toThrow(UnauthorizedError);
    expect(site.requests).toEqual([]);

    provider.user.scope = BOTH_SCOPES;
    await signIn();
    expect((await audit({ url: site.origin })).state).toBe('completed');
  });

  test('gets nothing for a mere login at the issuer', async () => {
    provider.user.sub = 'passer-by';
    await expect(oauthClient(api.url).connect()).rejects.toThrow(/403|not admitted/);
  });

  test('is told of PKCE where the issuer keeps quiet about it', async () => {
    provider.rewrite = (_path, metadata) => ({
      ...metadata,
      code_challenge_methods_supported: undefined,
    });
    const oauth = new ResourceServer(settingsFor('https://audit.example', { announcePkce: true }));
    expect(await oauth.wellKnown('/.well-known/oauth-protected-resource/mcp')).toMatchObject({
      authorization_servers: ['https://audit.example'],
    });
    expect(await oauth.wellKnown('/.well-known/oauth-authorization-server')).toMatchObject({
      issuer: 'https://audit.example',
      token_endpoint: `${provider.issuer}/token`,
      code_challenge_methods_supported: ['S256'],
    });
  });
});

describe('a token', () => {
  const good = () => ({ aud: `${api.url}/mcp`, scope: BOTH_SCOPES });
  const ofCognito = { aud: undefined, token_use: 'access', client_id: 'pool-client' };
  const verify = async (claims, header = {}, more = {}) =>
    new ResourceServer(settingsFor(api.url, more)).verify(
      await provider.sign({ ...good(), ...claims }, header),
    );

  // prettier-ignore
  test.each([
    ['as RFC 9068 has it', {}, { typ: 'at+jwt' }, { account: 'shop', readOnly: false }],
    ['with its scopes in scp', { scope: undefined, scp: ['legwork/read'] }, {}, { readOnly: true }],
    ['of Cognito, with resource binding', { token_use: 'access', client_id: 'any' }, {}, { account: 'shop' }],
    ['of a listed Cognito client, without an audience', { ...ofCognito, sub: 'u', username: 'seo', 'cognito:groups': ['x', 'auditors'] }, {}, { account: 'by-group', holder: { name: 'seo', email: null } }],
    ['with a verified address', { sub: 'u', email: 'SEO@example.com', email_verified: true }, {}, { account: 'by-mail' }],
  ])('%s is taken', async (_name, claims, header, caller) => {
    expect((await verify(claims, header)).caller).toMatchObject(caller);
  });

  // prettier-ignore
  test.each([
    ['that has expired', { exp: 1_000_000 }, {}],
    ['that never expires', { exp: undefined }, {}],
    ['that is not valid yet', { nbf: 2 ** 33 }, {}],
    ['of another issuer', { iss: 'https://other.example' }, {}],
    ['for another resource', { aud: 'https://other.example/mcp' }, {}],
    ['without an audience', { aud: undefined, client_id: 'pool-client' }, {}],
    ['of an unlisted Cognito client', { ...ofCognito, client_id: 'other' }, {}],
    ['of a listed client, for another resource', { ...ofCognito, aud: 'https://other.example' }, {}],
    ['that is an ID token of Cognito', { token_use: 'id' }, {}],
    ['that is an ID token by its hash', { at_hash: 'x' }, {}],
    ['that is an ID token by its lack of scopes', { scope: undefined, nonce: 'x' }, {}],
    ['that is a logout token', {}, { typ: 'logout+jwt' }],
    ['that is bound to a key', { cnf: { jkt: 'x' } }, {}],
    ['under an unknown key', {}, { kid: 'two' }],
  ])('%s gets 401', async (_name, claims, header) => {
    await expect(verify(claims, header)).rejects.toMatchObject({ status: 401 });
  });

  test("without the issuer's signature gets 401, and the way to a better one", async () => {
    const claims = { ...good(), iss: provider.issuer, sub: 'user-1', exp: 2 ** 32 };
    for (const token of [
      'opaque',
      new UnsecuredJWT(claims).encode(),
      await provider.sign(claims, {}, (await generateKeyPair('RS256')).privateKey),
      await provider.sign(claims, { alg: 'HS256' }, new Uint8Array(32)),
    ]) {
      const { status, headers } = await post(token);
      expect([status, headers.get('WWW-Authenticate')]).toEqual([
        401,
        `Bearer error="invalid_token", resource_metadata="${api.url}/.well-known/oauth-protected-resource/mcp", scope="${BOTH_SCOPES}"`,
      ]);
    }
  });

  test('with neither scope, or an unverified address, gets 403', async () => {
    const { status, headers } = await post(await provider.sign({ ...good(), scope: 'openid' }));
    expect(status).toBe(403);
    expect(headers.get('WWW-Authenticate')).toMatch(/^Bearer error="insufficient_scope"/);
    const unverified = verify({ sub: 'u', email: 'seo@example.com' });
    await expect(unverified).rejects.toMatchObject({ status: 403 });
  });

  test('is checked against an issuer that has only RFC 8414 metadata', async () => {
    provider.rewrite = (path, metadata) => (path.includes('openid') ? null : metadata);
    expect((await verify({})).caller.account).toBe('shop');
  });

  test('gets 503 while its issuer is down, or is not the one named', async () => {
    const oauth = new ResourceServer(settingsFor(api.url, { announcePkce: true }));
    await oauth.wellKnown('/.well-known/oauth-authorization-server');
    provider.isDown = true;
    await expect(verify({})).rejects.toMatchObject({ status: 503 });
    const token = await provider.sign(good());
    await expect(oauth.verify(token)).rejects.toMatchObject({ status: 503 });

    provider.isDown = false;
    expect((await oauth.verify(token)).caller.account).toBe('shop');
    provider.rewrite = (_path, metadata) => ({ ...metadata, issuer: 'https://other.example' });
    await expect(verify({})).rejects.toThrow(/names the issuer "https:\/\/other.example"/);
  });
});

test('the flags of `legwork serve` must name a secure issuer, and whom to admit', () => {
  const from = (flags) => () => oauthSettingsFrom(flags, 'http://127.0.0.1:8080');
  const [oauthIssuer, oauthAllow] = ['https://id.example', ['cognito:groups=a=b']];
  expect(from({ port: 8080 })()).toBeNull();
  expect(from({ oauthIssuer, oauthAllow })()).toMatchObject({
    resource: 'http://127.0.0.1:8080/mcp',
    allow: [{ claim: 'cognito:groups', value: 'a=b', account: 'default' }],
  });
  expect(from({ oauthIssuer })).toThrow(/--oauth-allow: must admit someone/);
  expect(from({ oauthIssuer, oauthAllow: ['me'] })).toThrow(/CLAIM=VALUE/);
  expect(from({ oauthIssuer: 'http://id.example', oauthAllow })).toThrow(/--oauth-issuer.*https/);
  expect(from({ oauthAllow })).toThrow(/--oauth-issuer/);
});
