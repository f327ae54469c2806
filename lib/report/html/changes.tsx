import { useContext } from 'preact/hooks';
import { formatDate, formatNumber, inWords } from '../../audit/format.js';
import type { Json } from '../../audit/rows.js';
import {
  CHANGE_KINDS,
  UNDECIDED_KINDS,
  type Change,
  type ChangeKind,
  type ChangeSummary,
} from '../../results/change-rows.js';
import type { Sample } from '../../results/result-file.js';
import {
  BLIND_WORDING,
  changesInBrief,
  KIND_WORDING,
  robotsDiffOf,
  valueInWords,
} from '../change-wording.js';
import { InApp } from './surroundings.js';
import { Badge, Crawled, LeftOut, Url } from './text.js';

const ROWS_UNFOLDED = 10;
const UNFOLDED_KINDS: readonly ChangeKind[] = ['robots-txt', 'finding-new'];

export const EXPLANATIONS: Partial<Record<ChangeKind, string>> = {
  'finding-resolved': 'Each was fetched again, and is fine.',
  'finding-not-rechecked':
    'The earlier run had these, and this one could not tell whether they still hold. They are not resolved.',
  'finding-first-checked':
    'The earlier run could not have seen these, so they may be old. They are not counted as new.',
};

interface ChangeGroup extends Sample<Change> {
  kind: ChangeKind;
}

export interface ChangesModel {
  summary: ChangeSummary;
  groups: ChangeGroup[];
  /** Of the checks, by code. */
  titles: Map<string, string>;
}

/** Those that it has, in the order in which they are shown. */
export function kindsIn({ counts }: ChangeSummary): ChangeKind[] {
  return [...CHANGE_KINDS, ...UNDECIDED_KINDS].filter((kind) => counts[kind] > 0);
}

function Value({ value }: { value: Json }) {
  if (value === null || value === '') return <span class="muted">none</span>;
  return <Crawled text={valueInWords(value)} />;
}

function Detail({ change, titles }: { change: Change; titles: ChangesModel['titles'] }) {
  const { kind, code, severity, name, before, after, reason } = change;
  const app = useContext(InApp);
  if (kind === 'url-added' || kind === 'url-removed') return null;
  if (kind === 'robots-txt') {
    return (
      <ul>
        {robotsDiffOf(change).map((line) => (
          <li>
            <code>
              <Crawled text={line} />
            </code>
          </li>
        ))}
      </ul>
    );
  }
  if (code === null || severity === null) {
    return (
      <p>
        {name !== null && (
          <span class="muted">
            <Crawled text={name} />:{' '}
          </span>
        )}
        <Value value={before} /> <span class="muted">→</span> <Value value={after} />
      </p>
    );
  }
  const title = titles.get(code) ?? code;
  return (
    <p>
      <Badge tone={kind === 'finding-new' ? severity : 'plain'}>{inWords(severity)}</Badge>{' '}
      {kind === 'finding-new' ? (
        <a href={app?.rowsHref('findings.csv', { code }) ?? `#${code}`}>{title}</a>
      ) : (
        title
      )}
      {reason !== null && <span class="muted">: {BLIND_WORDING[reason]}</span>}
    </p>
  );
}

export function ChangeList(props: { changes: Change[]; titles: ChangesModel['titles'] }) {
  return (
    <ul class="findings">
      {props.changes.map((change) => (
        <li>
          <p class="subject">
            <Url url={change.url} short />
          </p>
          <Detail change={change} titles={props.titles} />
        </li>
      ))}
    </ul>
  );
}

function Group({ group, titles }: { group: ChangeGroup; titles: ChangesModel['titles'] }) {
  const { kind, items, total } = group;
  const explanation = EXPLANATIONS[kind];
  const list = (changes: Change[]) => <ChangeList changes={changes} titles={titles} />;
  return (
    <details class="group" id={`changes-${kind}`} open={UNFOLDED_KINDS.includes(kind)}>
      <summary>
        <h3>{KIND_WORDING[kind][0]}</h3>
        <span class="count">{formatNumber(total)}</span>
      </summary>
      <div class="group-body">
        {explanation !== undefined && <p class="muted">{explanation}</p>}
        {list(items.slice(0, ROWS_UNFOLDED))}
        {items.length > ROWS_UNFOLDED && (
          <details class="more">
            <summary>Show {formatNumber(items.length - ROWS_UNFOLDED)} more</summary>
            {list(items.slice(ROWS_UNFOLDED))}
          </details>
        )}
        <LeftOut count={total - items.length} file="changes.csv" />
      </div>
    </details>
  );
}

export function Changes({ model }: { model: { changes: ChangesModel | null } }) {
  if (model.changes === null) return null;
  const { summary, groups, titles } = model.changes;
  const { before, originMap, notes } = summary;
  return (
    <section id="changes">
      <h2>Changes</h2>
      <p class="lead">
        Since run <code>{before.runId}</code> of {formatDate(before.endedAt)}
        {originMap !== null && `, which was of ${originMap.before}`}: {changesInBrief(summary)}.
      </p>
      {notes.map((note) => (
        <p class="lead">{note}</p>
      ))}
      {groups.length > 0 && (
        <div class="card">
          {groups.map((group) => (
            <Group group={group} titles={titles} />
          ))}
        </div>
      )}
    </section>
  );
}
