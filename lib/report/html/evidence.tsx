import { useContext } from 'preact/hooks';
import type { Evidence, Hop, Json, Referrer } from '../../audit/rows.js';
import type { Sample } from '../../results/result-file.js';
import { CODED_KEYS, codeInWords, labelOf } from './evidence-wording.js';
import { countOf, formatBytes, formatDate, formatMs, formatNumber } from '../../audit/format.js';
import { Remedy } from './remedy.js';
import { InApp } from './surroundings.js';
import { Crawled, Status, Url } from './text.js';

const MAX_ITEMS = 12;
const MAX_FIELDS = 20;
const MAX_NESTING = 3;
const MAX_REFERRERS = 10;
/** What a chain of redirects already shows. */
const SHOWN_BY_CHAIN = new Set(['status', 'finalUrl', 'cycle']);

/** Each is the length that a list had before it was capped. */
const TOTALS = new Set([
  'urlCount',
  'linkCount',
  'annotationCount',
  'duplicateCount',
  'invalidCount',
  'count',
]);

type Fields = Record<string, Json>;

function isFields(value: Json): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isHop(value: Json): value is Hop {
  if (!isFields(value) || typeof value.url !== 'string') return false;
  return value.status === null || typeof value.status === 'number';
}

function isRemedy(value: Json): value is { setting: string; value: string } {
  return isFields(value) && typeof value.setting === 'string' && typeof value.value === 'string';
}

function shownFields(fields: Fields): [string, Json][] {
  return Object.entries(fields)
    .filter(([, value]) => value !== null && !(Array.isArray(value) && value.length === 0))
    .slice(0, MAX_FIELDS);
}

export function Chain({ hops }: { hops: Hop[] }) {
  return (
    <ol class="chain">
      {hops.slice(0, MAX_ITEMS).map(({ url, status }) => (
        <li>
          <Status status={status} /> <Url url={url} />
        </li>
      ))}
      {hops.length > MAX_ITEMS && <li>and {formatNumber(hops.length - MAX_ITEMS)} more</li>}
    </ol>
  );
}

function Quantity({ name, value }: { name: string; value: number }) {
  if (/(?:^s|S)tatus$/.test(name)) return <Status status={value} />;
  if (/(?:^m|M)s$/.test(name)) return <>{formatMs(value)}</>;
  if (/bytes/i.test(name)) return <>{formatBytes(value)}</>;
  if (/(?:^s|S)(?:hare|imilarity)$/.test(name)) return <>{Math.round(value * 100)}%</>;
  return <>{formatNumber(value)}</>;
}

/** Any evidence value. Its key's name says how to show it, so a new check needs nothing here. */
function Value({ name, value, nesting }: { name: string; value: Json; nesting: number }) {
  if (value === null) return <>none</>;
  if (typeof value === 'boolean') return <>{value ? 'Yes' : 'No'}</>;
  if (typeof value === 'number') return <Quantity name={name} value={value} />;
  if (typeof value === 'string') {
    if (CODED_KEYS.has(name)) return <>{codeInWords(value)}</>;
    if (name === 'expires' || name === 'unavailableAfter') return <>{formatDate(value)}</>;
    if (value === '') return <span class="muted">(empty)</span>;
    return /^https?:\/\/\S+$/.test(value) ? <Url url={value} /> : <Crawled text={value} />;
  }
  if (nesting >= MAX_NESTING) return <Crawled text={JSON.stringify(value)} />;
  if (name === 'remedy' && isRemedy(value)) return <Remedy remedy={value} />;
  if (!Array.isArray(value)) {
    return (
      <span class="fields">
        {shownFields(value).map(([key, field]) => (
          <span>
            {key !== 'url' && <span class="muted">{labelOf(key)} </span>}
            <Value name={key} value={field} nesting={nesting + 1} />{' '}
          </span>
        ))}
      </span>
    );
  }
  if (name === 'hops' && value.every(isHop)) return <Chain hops={value} />;
  return (
    <ul class="values">
      {value.slice(0, MAX_ITEMS).map((item) => (
        <li>
          <Value name={name} value={item} nesting={nesting + 1} />
        </li>
      ))}
      {value.length > MAX_ITEMS && (
        <li class="muted">and {formatNumber(value.length - MAX_ITEMS)} more</li>
      )}
    </ul>
  );
}

/** All of a finding's evidence except its referrers, which `Referrers` shows. */
export function EvidenceList({ evidence }: { evidence: Evidence }) {
  const hasChain = (evidence.hops?.length ?? 0) > 0;
  const isWhollyListed = (total: Json) =>
    Object.values(evidence).some((list) => Array.isArray(list) && list.length === total);
  const fields = shownFields(evidence).filter(
    ([name, value]) =>
      !(TOTALS.has(name) && isWhollyListed(value)) &&
      name !== 'linkedFrom' &&
      name !== 'linkedFromCount' &&
      !(hasChain && SHOWN_BY_CHAIN.has(name)),
  );
  if (fields.length === 0) return null;
  return (
    <dl class="evidence">
      {fields.map(([name, value]) => (
        <div>
          <dt>{labelOf(name)}</dt>
          <dd>
            <Value name={name} value={value} nesting={0} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Referrers({ referrers, open }: { referrers: Sample<Referrer>; open: boolean }) {
  const isInApp = useContext(InApp) !== null;
  if (referrers.total === 0) return null;
  const shown = referrers.items.slice(0, MAX_REFERRERS);
  // A link has a text, if only an empty one. A page that loads a file has none.
  const areLinks = shown.some(({ text }) => text !== undefined);
  return (
    <details class="referrers" open={open}>
      <summary>
        {areLinks ? 'Linked from' : 'Used on'} {countOf(referrers.total, 'page')}
      </summary>
      <ul class="values">
        {shown.map(({ url, text }) => (
          <li>
            <Url url={url} short />{' '}
            {text !== undefined && text !== '' && (
              <q>
                <Crawled text={text} />
              </q>
            )}
          </li>
        ))}
      </ul>
      {referrers.total > shown.length && (
        <p class="left-out">
          and {formatNumber(referrers.total - shown.length)} more
          {areLinks && !isInApp && (
            <>
              {' '}
              in <code>links.csv</code>
            </>
          )}
        </p>
      )}
    </details>
  );
}
