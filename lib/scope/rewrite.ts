import { compileRegex } from '../settings/regex.js';
import type { Settings } from '../settings/settings.js';
import { nameMatcher, splitQuery, withoutParameters } from './parameters.js';
import { remembering } from './remembering.js';
import { hostOf, isHttpUrl, originOf, resolveUrl, urlKey, withoutWww } from './url.js';

type Rewrite = (url: string) => string;

/** A link is asked about before it is followed, and again on each page that has it. */
const REMEMBERED_URLS = 20_000;

export interface Rewritten {
  url: string;
  /** The settings that changed it; empty when it is as it was. */
  by: string[];
}

/** Letters change, and percent-escapes keep their spelling. */
function lowerCase(url: string): string {
  return url.replace(/(?:%[0-9a-fA-F]{2})+|[A-Z]/g, (text, at: number) => {
    if (!text.startsWith('%')) return text.toLowerCase();
    try {
      const letters = decodeURIComponent(text);
      const lower = letters.toLowerCase();
      if (lower === letters) return text;
      // After a stray percent sign, a bare digit would complete an escape that was never written.
      const mayJoin = url[at - 1] === '%' || url[at - 2] === '%';
      return mayJoin
        ? Buffer.from(lower).toString('hex').toUpperCase().replace(/../g, '%$&')
        : encodeURIComponent(lower);
    } catch {
      return text;
    }
  });
}

function replacement({ regex, with: template }: Settings['replace'][number]): Rewrite {
  const compiled = compileRegex(regex);
  return (url) => {
    const replaced = resolveUrl(compiled.matcher(url).replaceAll(template))?.href;
    return replaced !== undefined && isHttpUrl(replaced) ? replaced : url;
  };
}

export function rewritesUrls({ removeParams, lowercase, replace }: Settings): boolean {
  return removeParams.length > 0 || lowercase || replace.length > 0;
}

/** Removes parameters, then lower-cases, then replaces. */
export function rewriterFor({
  removeParams,
  lowercase,
  replace,
}: Settings): (url: string) => Rewritten {
  const isRemoved = nameMatcher(removeParams);
  const steps: [string, Rewrite][] = [];
  if (removeParams.length > 0)
    steps.push(['removeParams', (url) => withoutParameters(url, isRemoved)]);
  if (lowercase) steps.push(['lowercase', lowerCase]);
  for (const rule of replace) steps.push(['replace', replacement(rule)]);
  const rewriteAll = (written: string) => {
    const rewritten: Rewritten = { url: written, by: [] };
    for (const [setting, rewrite] of steps) {
      const url = rewrite(rewritten.url);
      if (urlKey(url) === urlKey(rewritten.url)) continue;
      rewritten.url = url;
      if (!rewritten.by.includes(setting)) rewritten.by.push(setting);
    }
    return rewritten;
  };
  return steps.length === 0 ? rewriteAll : remembering(rewriteAll, REMEMBERED_URLS);
}

/** What tells one page from another when some parameters are ignored; null when none are. */
export function identityFor({ ignoreParams }: Settings): Rewrite | null {
  if (ignoreParams.length === 0) return null;
  const isIgnored = nameMatcher(ignoreParams);
  return (url) => {
    const { base, pairs } = splitQuery(urlKey(withoutParameters(url, isIgnored)));
    return `${base}?${pairs.join('&')}`;
  };
}

/** Moves URLs on the production host to the start origin; null without a production host. */
export function stagingMapFor({ staging, startUrls: [start] }: Settings): Rewrite | null {
  if (staging.productionHost === null || start === undefined) return null;
  const production = withoutWww(new URL(`http://${staging.productionHost}`).host);
  const origin = originOf(start);
  return (url) => {
    if (!isHttpUrl(url) || withoutWww(hostOf(url)) !== production) return url;
    return origin + url.slice(url.indexOf('/', url.indexOf('//') + 2));
  };
}
