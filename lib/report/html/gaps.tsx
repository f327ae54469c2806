import type { ComponentChildren } from 'preact';
import { useContext } from 'preact/hooks';
import type { SkippedRow } from '../../audit/rows.js';
import { isHttpUrl } from '../../scope/url.js';
import { flagsAsSettings } from '../../settings/flag-words.js';
import { countOf } from '../../audit/format.js';
import { KIND_NOUNS, SKIP_WORDING, UNREAD_WORDING, type Wording } from './gap-wording.js';
import type { ReportModel } from './model.js';
import { InApp } from './surroundings.js';
import { Crawled, LeftOut, Prose, Url } from './text.js';

export function GapItem(props: { url: string; detail: string | null; foundOn: string | null }) {
  return (
    <li>
      <Url url={props.url} />
      <p class="fields muted">
        {props.detail !== null && <Crawled text={props.detail} />}{' '}
        {props.foundOn !== null && (
          <span>
            Found on <Url url={props.foundOn} short />
          </span>
        )}
      </p>
    </li>
  );
}

export function SkippedItem({ skip }: { skip: SkippedRow }) {
  const { url, reason, detail, setting, sameAs, foundOn } = skip;
  // A row of a list is any text, however much it looks like a URL.
  const isUrl = reason !== 'not-a-url';
  return (
    <li>
      {isUrl ? <Url url={url} /> : <Crawled text={url} />}
      <p class="fields muted">
        {(setting ?? detail) !== null && (
          <span>
            {setting !== null && <code>{setting}</code>}{' '}
            {detail !== null && <Crawled text={detail} />}
          </span>
        )}{' '}
        {sameAs !== null && (
          <span>
            Taken as <Url url={sameAs} short />
          </span>
        )}{' '}
        {foundOn !== null && (
          <span>
            {isUrl && isHttpUrl(foundOn) ? (
              <>
                Found on <Url url={foundOn} short />
              </>
            ) : (
              <Crawled text={foundOn} />
            )}
          </span>
        )}
      </p>
    </li>
  );
}

export function GapAdvice({ wording: { advice } }: { wording: Wording }) {
  const isInApp = useContext(InApp) !== null;
  return (
    <p class="advice">
      <span>
        <Prose text={isInApp ? flagsAsSettings(advice, () => true) : advice} />
      </span>
    </p>
  );
}

function Gap(props: {
  wording: Wording;
  amount: string;
  open: boolean;
  children: ComponentChildren;
}) {
  return (
    <details class="group" open={props.open}>
      <summary>
        <h3>{props.wording.title}</h3>
        <span class="amount">{props.amount}</span>
      </summary>
      <div class="group-body">
        <GapAdvice wording={props.wording} />
        {props.children}
      </div>
    </details>
  );
}

export function UnreadPages({ model }: { model: Pick<ReportModel, 'unread'> }) {
  return (
    <section id="not-audited">
      <h2>Requested but not audited</h2>
      <p class="lead">These pages were asked for, but their content could not be checked.</p>
      <div class="card">
        {model.unread.map(({ error, items, total }) => (
          <Gap wording={UNREAD_WORDING[error]} amount={countOf(total, 'page')} open={total <= 5}>
            <ul class="urls">
              {items.map(({ url, errorDetail, foundOn }) => (
                <GapItem url={url} detail={errorDetail} foundOn={foundOn} />
              ))}
            </ul>
            <LeftOut count={total - items.length} file="pages.csv" filter={{ error }} />
          </Gap>
        ))}
      </div>
    </section>
  );
}

export function SkippedUrls({ model }: { model: Pick<ReportModel, 'skipped'> }) {
  return (
    <section id="skipped">
      <h2>Skipped</h2>
      <p class="lead">These URLs were found but not requested, so their state is unknown.</p>
      <div class="card">
        {model.skipped.map(({ reason, kinds, items, total }) => (
          <Gap
            wording={SKIP_WORDING[reason]}
            amount={kinds
              .map(({ kind, count }) =>
                countOf(count, reason === 'not-a-url' ? 'row' : KIND_NOUNS[kind]),
              )
              .join(', ')}
            open={false}
          >
            <ul class="urls">
              {items.map((skip) => (
                <SkippedItem skip={skip} />
              ))}
            </ul>
            <LeftOut count={total - items.length} file="skipped.ndjson" filter={{ reason }} />
          </Gap>
        ))}
      </div>
    </section>
  );
}
