import { clipMiddle, inWords, readableUrl } from '../../audit/format.js';
import type { Finding, PageRow } from '../../audit/rows.js';
import { EvidenceList, Referrers } from '../../report/html/evidence.js';
import { Advice } from '../../report/html/findings.js';
import { SKIP_WORDING } from '../../report/html/gap-wording.js';
import { GapAdvice, SkippedItem } from '../../report/html/gaps.js';
import { Badge, Crawled, Status, Url } from '../../report/html/text.js';
import type { Step } from '../../results/explain.js';
import { isHttpUrl } from '../../scope/url.js';
import type { UrlAnswer } from '../../service/calls/explain.js';
import { Section } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { UrlLookup } from './coverage.js';
import { usePageFields } from './explorer/fields.js';
import { useParameter } from './filters.js';
import { MuteButton } from './muting.js';
import { Inlinks, Outlinks } from './page-links.js';
import { SourceAgainstRendered } from './page-rendering.js';
import { useHref, useOutline, useResult } from './run.js';
import { asShown } from './shown-finding.js';

const VIA: Record<Step['via'], string> = {
  start: 'The start URL',
  source: 'Given by a sitemap, feed or list',
  link: 'By a link',
  redirect: 'By a redirect',
  rewrite: 'By a rewrite rule',
};

/** Said even when a page has none, as that is a fact about it. */
const ALWAYS_SHOWN = new Set(['title', 'metaDescription', 'h1', 'canonical']);

function Facts({ page }: { page: PageRow }) {
  const isHtml = page.wordCount !== null;
  const fields = usePageFields().filter(
    ({ name, value }) =>
      name !== 'findings' && ((value(page) ?? '') !== '' || (isHtml && ALWAYS_SHOWN.has(name))),
  );
  const listOf = (isWide: boolean) => (
    <dl class={isWide ? 'facts' : 'facts short'}>
      {fields
        .filter(({ kind }) => (kind === 'wide') === isWide)
        .map(({ title, cell }) => (
          <div>
            <dt>
              <bdi>{title}</bdi>
            </dt>
            <dd>{cell(page)}</dd>
          </div>
        ))}
    </dl>
  );
  return (
    <div class="card padded stack">
      {listOf(false)}
      {listOf(true)}
    </div>
  );
}

function Fate({ answer: { fate, status, foundOn, skip, ifMet, standIn } }: { answer: UrlAnswer }) {
  const reason = skip?.reason ?? ifMet?.skip?.reason;
  const headline = {
    crawled: '',
    checked: 'It was requested, but not audited as a page.',
    skipped: 'It was found, but not requested.',
    unknown: 'This audit never met it: nothing that it read links to it or lists it.',
  }[fate];
  return (
    <div class="card padded stack close">
      <p>
        {status !== null && <Status status={status} />} <strong>{headline}</strong>
      </p>
      {reason !== undefined && (
        <>
          <p>
            {fate === 'unknown' ? 'It would have been skipped' : 'Not crawled'}:{' '}
            {SKIP_WORDING[reason].title}
          </p>
          <GapAdvice wording={SKIP_WORDING[reason]} />
        </>
      )}
      {fate === 'unknown' && reason === undefined && (
        <p>Check its spelling, or link to it and audit again.</p>
      )}
      {skip !== null && (
        <ul>
          <SkippedItem skip={skip} />
        </ul>
      )}
      {skip === null && foundOn !== null && (
        <p>
          Found on <Url url={foundOn} short />
        </p>
      )}
      {skip === null && standIn !== null && (
        <p>
          Taken as <Url url={standIn.url} short />
        </p>
      )}
    </div>
  );
}

function FindingGroup({ finding, isOpen }: { finding: Finding; isOpen: boolean }) {
  const { code, severity, url, evidence } = finding;
  const check = useOutline().checks.get(code);
  return (
    <details class="group" open={isOpen}>
      <summary>
        <Badge tone={severity}>{inWords(severity)}</Badge>
        <h3>{check?.title ?? code}</h3>
      </summary>
      <div class="group-body">
        {check && <Advice check={check} />}
        <EvidenceList evidence={evidence} />
        <Referrers referrers={asShown(finding).referrers} open />
        <div class="actions no-print">
          <a class="button small" href={useHref()('findings', { code })}>
            All of this check
          </a>
          <MuteButton small code={code} url={url} />
        </div>
      </div>
    </details>
  );
}

function Findings({ answer: { url, findings, page } }: { answer: UrlAnswer }) {
  const { checks } = useOutline();
  const href = useHref();
  const muted = useResult('muted', { url });
  return (
    <Section title="Findings">
      <div class="card">
        {findings.map((finding, at) => (
          <FindingGroup key={finding.code + String(at)} finding={finding} isOpen={at === 0} />
        ))}
        {findings.length === 0 && (
          <p class="padded muted">
            {page?.audited === false
              ? 'This page was not audited.'
              : 'No check has a finding at this URL.'}
          </p>
        )}
      </div>
      <Loaded data={muted}>
        {({ items }) =>
          items.map(({ code, reason }) => (
            <p class="muted">
              <a href={href('muted')}>Muted</a>: {checks.get(code)?.title ?? code} (
              <Crawled text={reason} />)
            </p>
          ))
        }
      </Loaded>
    </Section>
  );
}

function ClickPath({ steps }: { steps: Step[] }) {
  return (
    <Section title="Click path" lead="The shortest way to it that the audit saw.">
      {steps.length === 0 ? (
        <p class="card padded muted">
          No path of links leads here from a start URL. Link to it from a page that has one.
        </p>
      ) : (
        <ol class="card padded click-path">
          {steps.map(({ url, via }) => (
            <li>
              <Url url={url} short /> <span class="where">{VIA[via]}</span>
            </li>
          ))}
        </ol>
      )}
    </Section>
  );
}

function Explained({ answer }: { answer: UrlAnswer }) {
  const { url, page, fate, clickPath } = answer;
  const live = isHttpUrl(url) && (
    <a class="button" href={url} target="_blank" rel="noreferrer">
      Open on the site
    </a>
  );
  const isHtml = page !== null && page.wordCount !== null;
  return (
    <>
      <Section title={clipMiddle(readableUrl(url), 300)} actions={live}>
        {page === null ? <Fate answer={answer} /> : <Facts page={page} />}
      </Section>
      {(page !== null || answer.findings.length > 0) && <Findings answer={answer} />}
      {fate === 'unknown' ? <UrlLookup /> : <ClickPath steps={clickPath} />}
      {page !== null && (isHtml || page.rendering !== null) && (
        <SourceAgainstRendered page={page} />
      )}
      {fate !== 'unknown' && <Inlinks url={url} />}
      {isHtml && <Outlinks url={url} />}
    </>
  );
}

function OfUrl({ url }: { url: string }) {
  return (
    <Loaded data={useResult('explain', { url })}>
      {(answer) => <Explained answer={answer} />}
    </Loaded>
  );
}

export function PageDetail() {
  const url = useParameter('url');
  return url === '' ? <UrlLookup /> : <OfUrl key={url} url={url} />;
}
