import { useState } from 'preact/hooks';
import { countOf, formatNumber } from '../../audit/format.js';
import type { SkipReason } from '../../facts/crawl.js';
import { SKIP_WORDING, UNREAD_WORDING } from '../../report/html/gap-wording.js';
import { GapAdvice, GapItem, SkippedItem } from '../../report/html/gaps.js';
import { EndingBanner, Notes } from '../../report/html/overview.js';
import { Traps } from '../../report/html/traps.js';
import type { UnreadError } from '../../results/tally.js';
import { navigate } from '../router.js';
import { Button } from '../ui/button.js';
import { Form, TextField } from '../ui/field.js';
import { Section } from '../ui/page.js';
import { FileButton } from './downloads.js';
import { Extend } from './extend.js';
import { Pills, SearchFilter, Toolbar, useParameter } from './filters.js';
import { NO_MATCH, PagedList, useRows } from './listing.js';
import { useHref, useOutline, useRun } from './run.js';

export function UrlLookup() {
  const [url, setUrl] = useState('');
  const href = useHref();
  return (
    <Form onSubmit={() => navigate(href('page', { url: url.trim() }))}>
      <Toolbar>
        <div class="searching">
          <TextField
            label="What became of a URL?"
            placeholder="A URL or a path"
            required
            value={url}
            onChange={setUrl}
          />
        </div>
        <Button submit>Look it up</Button>
      </Toolbar>
    </Form>
  );
}

/** The address's choice among `counts`, or else the first. */
function useChosen<Key extends string>(name: string, counts: ReadonlyMap<Key, number>): Key {
  const asked = useParameter(name) as Key;
  return counts.has(asked) ? asked : ([...counts.keys()][0] as Key);
}

function Unread({ counts }: { counts: ReadonlyMap<UnreadError, number> }) {
  const error = useChosen('error', counts);
  const data = useRows('pages', { error, limit: 10 }, `after-${error}`);
  const options = [...counts].map(
    ([each, count]) => [each, UNREAD_WORDING[each].title, formatNumber(count)] as const,
  );
  return (
    <Section
      title="Requested but not audited"
      lead="These pages were asked for, but their content could not be checked."
    >
      <Pills label="Why they were not audited" name="error" chosen={error} options={options} />
      <GapAdvice wording={UNREAD_WORDING[error]} />
      <PagedList data={data} cursorName={`after-${error}`} noun={['page']} empty={NO_MATCH}>
        {(pages) => (
          <ul class="urls">
            {pages.map(({ url, errorDetail, foundOn }) => (
              <GapItem url={url} detail={errorDetail} foundOn={foundOn} />
            ))}
          </ul>
        )}
      </PagedList>
    </Section>
  );
}

function Skipped({ counts }: { counts: ReadonlyMap<SkipReason, number> }) {
  const reason = useChosen('reason', counts);
  const data = useRows('skipped', { reason, urlContains: useParameter('text'), limit: 25 });
  const options = [...counts].map(
    ([each, count]) => [each, SKIP_WORDING[each].title, formatNumber(count)] as const,
  );
  return (
    <Section
      title="Skipped URLs"
      lead="These were found but not requested, so their state is unknown."
      actions={<FileButton name="skipped.ndjson" />}
    >
      <Pills label="Why they were skipped" name="reason" chosen={reason} options={options} />
      <GapAdvice wording={SKIP_WORDING[reason]} />
      <Toolbar>
        <SearchFilter name="text" label="URL contains" />
      </Toolbar>
      <PagedList data={data} noun={['URL']} empty={NO_MATCH}>
        {(skips) => (
          <ul class="urls">
            {skips.map((skip) => (
              <SkippedItem skip={skip} />
            ))}
          </ul>
        )}
      </PagedList>
    </Section>
  );
}

export function CoverageView() {
  const { summary } = useRun();
  const { unread, skipped } = useOutline().breakdown;
  const href = useHref();
  const { pagesCrawled, pagesNotAudited, pagesCarriedOver, coverage, rendering } = summary;
  const byReason = new Map<SkipReason, number>();
  for (const { reason, count } of skipped)
    byReason.set(reason, count + (byReason.get(reason) ?? 0));
  return (
    <>
      <EndingBanner summary={summary}>
        <Extend />
      </EndingBanner>
      <Section
        title="What this audit could not see"
        lead="Its findings speak only of what it read."
      >
        <ul class="card padded bulleted">
          <li>
            It crawled {formatNumber(pagesCrawled)} of {countOf(coverage.pagesKnown, 'known page')}.
            A page that nothing links to or lists stays unknown.
          </li>
          {rendering === undefined && (
            <li>It ran no JavaScript, so it did not see what scripts add to a page.</li>
          )}
          {pagesNotAudited > 0 && (
            <li>
              It read{' '}
              <a href={href('pages', { audited: 'false' })}>{countOf(pagesNotAudited, 'page')}</a>{' '}
              only for links.
            </li>
          )}
          {pagesCarriedOver > 0 && (
            <li>
              It took{' '}
              <a href={href('pages', { carriedOver: 'true' })}>
                {countOf(pagesCarriedOver, 'page')}
              </a>{' '}
              from an earlier audit, without a request.
            </li>
          )}
          {coverage.resources.unchecked + coverage.externalLinks.unchecked > 0 && (
            <li>
              It left{' '}
              <a href={href('resources', { answer: 'unchecked' })}>
                {countOf(coverage.resources.unchecked, 'resource')} and{' '}
                {countOf(coverage.externalLinks.unchecked, 'external link')}
              </a>{' '}
              unchecked.
            </li>
          )}
          {unread.length + skipped.length === 0 && <li>It skipped no URL that it found.</li>}
        </ul>
        <UrlLookup />
      </Section>
      <Notes summary={summary} />
      {unread.length > 0 && (
        <Unread counts={new Map(unread.map(({ error, count }) => [error, count]))} />
      )}
      {skipped.length > 0 && <Skipped counts={byReason} />}
      {summary.traps.length > 0 && <Traps model={{ summary }} />}
    </>
  );
}
