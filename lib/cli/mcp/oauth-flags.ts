import type { Command } from 'commander';

export interface OAuthFlags {
  oauthIssuer?: string;
  oauthResource?: string;
  oauthAllow?: string[];
  oauthAccount?: string;
  oauthAudience?: string;
  oauthClient?: string[];
  oauthReadScope?: string;
  oauthWriteScope?: string;
  oauthAnnouncePkce?: boolean;
}

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function withOAuthOptions(command: Command): Command {
  return command
    .option('--oauth-issuer <url>', "let /mcp take this OpenID provider's access tokens")
    .option('--oauth-allow <claim=value>', 'admit tokens with this claim; repeatable', collect)
    .option('--oauth-account <name>', 'the account they act in (default: default)')
    .option('--oauth-resource <url>', 'the URL of /mcp as assistants reach it (default: this one)')
    .option('--oauth-audience <name>', "the tokens' audience, if it is not that URL")
    .option(
      '--oauth-client <id>',
      'a Cognito client whose tokens may lack one; repeatable',
      collect,
    )
    .option('--oauth-read-scope <scope>', 'the scope for reading (default: legwork/read)')
    .option('--oauth-write-scope <scope>', 'the scope for audits (default: legwork/write)')
    .option('--oauth-announce-pkce', "make up for an issuer's metadata that omits PKCE");
}
