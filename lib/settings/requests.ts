import { z } from 'zod';
import { compiling, Domain, flag, listOf, optionalText, seconds, Secret, whole } from './fields.js';

/** The name by which robots.txt addresses this crawler. */
export const ROBOTS_TOKEN = 'Legwork';

const CHROME = 'AppleWebKit/537.36 (KHTML, like Gecko) Chrome/148.0.0.0';
const ANDROID = `Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X Build/MMB29P) ${CHROME} Mobile Safari/537.36`;
const GOOGLEBOT = 'compatible; Googlebot/2.1; +http://www.google.com/bot.html';

export const USER_AGENTS = {
  legwork: `Mozilla/5.0 (compatible; ${ROBOTS_TOKEN}/1.0; site audit)`,
  googlebot: `${ANDROID} (${GOOGLEBOT})`,
  'googlebot-desktop': `Mozilla/5.0 (${GOOGLEBOT})`,
  bingbot: 'Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)',
  chrome: `Mozilla/5.0 (Windows NT 10.0; Win64; x64) ${CHROME} Safari/537.36`,
  'chrome-mobile': ANDROID,
};

export function userAgentHeader(setting: string): string {
  const preset = setting.toLowerCase();
  return Object.hasOwn(USER_AGENTS, preset)
    ? USER_AGENTS[preset as keyof typeof USER_AGENTS]
    : setting;
}

/** Reads `HOST:PORT:ADDRESS`, as curl writes it, or `HOST:ADDRESS` for every port. */
export function readResolveRule(text: string): {
  hostname: string;
  port: number | null;
  address: string;
} {
  const [, name = '', port, written = ''] =
    /^([^:]+):(?:(\d+|\*):)?(\[.+\]|[\d.]+)$/.exec(text) ?? [];
  const address = written.replace(/^\[|\]$/g, '');
  const hostname = URL.parse(`http://${name}`)?.hostname;
  if (hostname === undefined || !z.union([z.ipv4(), z.ipv6()]).safeParse(address).success) {
    throw new Error(
      `${JSON.stringify(text)} is not HOST:PORT:ADDRESS, such as example.com:443:192.0.2.1`,
    );
  }
  return { hostname, port: port === undefined || port === '*' ? null : Number(port), address };
}

const SPEED_ERROR = { error: 'must be a number of pages a second, at least 0.01, or "max"' };
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const OWN_HEADERS =
  /^(?:host|connection|keep-alive|content-length|transfer-encoding|upgrade|expect|accept-encoding)$/i;

function namedSecrets(isName: (name: string) => boolean, what: string) {
  return z.record(z.string(), Secret).superRefine((values, context) => {
    for (const name of Object.keys(values).filter((name) => !isName(name))) {
      context.addIssue({
        code: 'custom',
        message: `${JSON.stringify(name)} is not a ${what} that can be set`,
      });
    }
  });
}

const Staging = z.strictObject({
  basicAuth: z
    .strictObject({ user: Secret, password: Secret })
    .nullable()
    .default(null)
    .describe('`{user, password}` for basic authentication.'),
  headers: namedSecrets((name) => TOKEN.test(name) && !OWN_HEADERS.test(name), 'header')
    .default({})
    .describe('Extra headers, by name.'),
  cookies: namedSecrets((name) => TOKEN.test(name), 'cookie')
    .default({})
    .describe('Cookies, by name.'),
  productionHost: compiling((host) => {
    if (/[/*?#@\s]/.test(host) || !URL.canParse(`http://${host}`))
      throw new Error('must be a host name, such as www.example.com');
  })
    .nullable()
    .default(null)
    .describe('URLs on this host, with or without www, are read as URLs on the start origin.'),
  setAsideBlocks: flag(
    false,
    'Set a site-wide noindex or `Disallow: /` aside and report it once, so that the other checks still speak.',
  ),
});

export const EXTERNAL_EXCLUSIONS = {
  excludedExternalHosts: listOf(
    Domain,
    'Other sites that are never checked. A root domain takes in its subdomains.',
  ),
  excludedExternalPaths: listOf(
    z.string().min(1),
    'URLs on other sites whose path or query holds one of these are never checked.',
  ),
};

export const ProxyUrl = Secret.nullable()
  .refine((url) => typeof url !== 'string' || /^https?:$/.test(URL.parse(url)?.protocol ?? ''), {
    error: 'must be the URL of an HTTP proxy, such as http://proxy.example.com:3128',
  })
  .default(null)
  .describe(
    'An HTTP proxy for every request. It resolves the names, so the address guard judges only literal addresses.',
  );

export const REQUEST_SETTINGS = {
  speed: z
    .union([z.number().min(0.01, SPEED_ERROR), z.literal('max')], SPEED_ERROR)
    .default(5)
    .describe('Requests a second on each host, or `max`.'),
  concurrency: whole(1)
    .max(256, { error: 'must be at most 256' })
    .default(8)
    .describe('Requests in flight at once.'),
  userAgent: z
    .string()
    .regex(/^[\x21-\x7e][\x20-\x7e]*$/, { error: 'must be one line of printable ASCII' })
    .default('legwork')
    .describe(
      `The header's text, or a preset: ${Object.keys(USER_AGENTS).join(', ')}. The robots.txt token stays ${ROBOTS_TOKEN}.`,
    ),
  cookies: flag(
    false,
    'Keep the cookies that the site sets, and send them back, until the run ends.',
  ),
  obeyRobots: flag(
    true,
    'Leave alone what robots.txt disallows. It is read and reported on either way.',
  ),
  listBlockedLinks: flag(false, 'List links to URLs that robots.txt blocks in the link tables.'),
  robotsTxt: z
    .string()
    .nullable()
    .default(null)
    .describe('A draft that stands in for the robots.txt of every internal origin.'),
  robotsTxtFile: optionalText('A file that holds that draft.'),
  external: flag(
    true,
    'Check links and resources on other hosts. When off, no request leaves the scope.',
  ),
  maxExternalLinks: whole(0)
    .nullable()
    .default(null)
    .describe(
      'The most external links to check. Null is 5,000, or one for each page crawled if that is more.',
    ),
  ...EXTERNAL_EXCLUSIONS,
  resources: flag(true, 'Check images, scripts and stylesheets.'),
  maxResources: whole(0)
    .nullable()
    .default(null)
    .describe(
      'The most resources, and other internal URLs that are not crawled, to check. Null is 5,000, or one for each page crawled if that is more.',
    ),
  pageTimeoutSeconds: seconds(600).default(30).describe("A page's time budget."),
  outageSeconds: seconds(3600)
    .default(30)
    .describe('How long to wait for a host that has gone down, before the run ends `partial`.'),
  maxPageBytes: whole(1)
    .max(256 * 2 ** 20, { error: 'must be at most 268435456 (256 MiB)' })
    .default(10 * 2 ** 20)
    .describe("A page's size budget, after decompression."),
  proxy: ProxyUrl,
  resolve: listOf(
    compiling(readResolveRule),
    'Addresses to use in place of DNS, as `HOST:PORT:ADDRESS`.',
  ),
  ca: z
    .string()
    .includes('-----BEGIN CERTIFICATE-----', { error: 'must hold a certificate in PEM form' })
    .nullable()
    .default(null)
    .describe('A private CA to trust besides the usual ones, as PEM text.'),
  caFile: optionalText('A file that holds it.'),
  staging: Staging.prefault({}),
};
