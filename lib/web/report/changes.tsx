import { countOf, formatNumber } from '../../audit/format.js';
import { changesInBrief, KIND_WORDING } from '../../report/change-wording.js';
import { ChangeList, EXPLANATIONS, kindsIn } from '../../report/html/changes.js';
import { Figure } from '../../report/html/overview.js';
import type { Change, ChangeKind, ChangeSummary } from '../../results/change-rows.js';
import { api, send } from '../api/client.js';
import type { AuditRow } from '../api/types.js';
import { useData } from '../api/use-data.js';
import { projectFormPath } from '../paths.js';
import { navigate } from '../router.js';
import { SelectField } from '../ui/field.js';
import { Section } from '../ui/page.js';
import { useCursor } from '../ui/pager.js';
import { Callout, Empty, Failure, Loaded } from '../ui/states.js';
import { formatTime } from '../ui/time.js';
import { FileButton } from './downloads.js';
import { Pills, SearchFilter, Toolbar, useParameter, type Options } from './filters.js';
import { NO_MATCH, PagedList, ROWS_A_PAGE } from './listing.js';
import { readResult, type Listed } from './results.js';
import { useOutline, useRun, viewHref } from './run.js';
import { isComparable } from './trends.js';

/** Null for the baseline that the audit has itself, whose changes outlast that baseline. */
type Baseline = string | null;

async function compare(runId: string, baselineId: string, query: object, signal: AbortSignal) {
  const params = { runId, baselineId };
  const response = await send('GET /audits/{runId}/compare/{baselineId}', {
    params,
    query,
    signal,
  });
  return (await response.json()) as Listed<Change> & { summary: ChangeSummary };
}

/** The project's audits, then the account's latest others. */
async function loadCandidates(projectId: string | null, signal: AbortSignal): Promise<AuditRow[]> {
  const lists = await Promise.all(
    [...new Set([projectId ?? undefined, undefined])].map((project) =>
      api('GET /audits', { query: { project, limit: 100 }, signal }),
    ),
  );
  const byId = new Map(lists.flatMap(({ items }) => items).map((row) => [row.runId, row]));
  return [...byId.values()].filter((row) => isComparable(row) && !row.archived);
}

function Picker({ baselineId }: { baselineId: string }) {
  const { runId, audit } = useRun();
  const data = useData((signal) => loadCandidates(audit.projectId, signal), [audit.projectId]);
  const labelOf = ({ startedAt, site, projectId, score, pagesCrawled }: AuditRow) =>
    [
      formatTime(startedAt),
      (projectId === null || projectId !== audit.projectId) && site,
      `score ${score ?? '–'}`,
      countOf(pagesCrawled, 'page'),
    ]
      .filter(Boolean)
      .join(' · ');
  const optionsFor = (chosen: string, other: string): Options => {
    const rows = (data.value ?? []).filter((row) => row.runId !== other);
    const options = rows.map((row) => [row.runId, labelOf(row)] as const);
    if (rows.some((row) => row.runId === chosen)) return options;
    return [[chosen, chosen || 'Choose an audit'], ...options];
  };
  const go = (after: string, baseline: string) =>
    navigate(viewHref(after, 'changes', { baseline }));
  return (
    <>
      <div class="toolbar filters picker" aria-busy={data.isLoading}>
        <SelectField
          label="From"
          value={baselineId}
          options={optionsFor(baselineId, runId)}
          onChange={(id) => go(runId, id)}
        />
        <SelectField
          label="To"
          value={runId}
          options={optionsFor(runId, baselineId)}
          onChange={(id) => go(id, baselineId)}
        />
      </div>
      <Failure error={data.error} retry={data.reload} />
    </>
  );
}

function Figures({ summary: { before, after, counts, indexable } }: { summary: ChangeSummary }) {
  const from = (was: number | null, is: number | null) =>
    was === is ? 'as before' : `was ${was === null ? '–' : formatNumber(was)}`;
  const gain = (after.score ?? 0) - (before.score ?? 0);
  const [added, resolved] = [counts['finding-new'], counts['finding-resolved']];
  return (
    <dl class="card health four">
      <Figure
        label="Score"
        value={String(after.score ?? '–')}
        note={from(before.score, after.score)}
        tone={gain === 0 ? undefined : gain > 0 ? 'good' : 'error'}
      />
      <Figure
        label="Indexable pages"
        value={formatNumber(after.pagesIndexable)}
        note={`${formatNumber(indexable.gained)} gained, ${formatNumber(indexable.lost)} lost`}
      />
      <Figure
        label="New findings"
        value={formatNumber(added)}
        note="not there before"
        tone={added > 0 ? 'error' : undefined}
      />
      <Figure
        label="Resolved"
        value={formatNumber(resolved)}
        note="checked again, and fine"
        tone={resolved > 0 ? 'good' : undefined}
      />
    </dl>
  );
}

function OfKind({ baseline, kind }: { baseline: Baseline; kind: ChangeKind }) {
  const { runId, edition } = useRun();
  const titles = new Map([...useOutline().checks].map(([code, { title }]) => [code, title]));
  const query = {
    kind,
    urlContains: useParameter('text'),
    cursor: useCursor(),
    limit: ROWS_A_PAGE,
    total: true,
  };
  const data = useData<Listed<Change>>(
    (signal) =>
      baseline === null
        ? readResult(runId, 'changes', query, signal)
        : compare(runId, baseline, query, signal),
    [runId, edition, baseline, query],
    { keep: true },
  );
  return (
    <PagedList data={data} noun={['change']} empty={NO_MATCH}>
      {(changes) => <ChangeList changes={changes} titles={titles} />}
    </PagedList>
  );
}

function Comparison({ baseline, summary }: { baseline: Baseline; summary: ChangeSummary }) {
  const kinds = kindsIn(summary);
  const asked = useParameter('kind');
  const kind = kinds.find((each) => each === asked) ?? kinds[0];
  const { before, after, originMap, counts } = summary;
  const notes = [
    ...(before.endedAt > after.endedAt
      ? ['The audit under “From” is the later one, so the changes run backwards.']
      : []),
    ...(originMap
      ? [`URLs on ${originMap.before} are compared with those on ${originMap.after}.`]
      : []),
    ...summary.notes,
  ];
  return (
    <>
      <p class="print-only">
        Since {formatTime(before.endedAt)}: {changesInBrief(summary)}.
      </p>
      <Figures summary={summary} />
      {notes.length > 0 && (
        <Callout tone="notice">
          {notes.map((note) => (
            <p>{note}</p>
          ))}
        </Callout>
      )}
      {kind === undefined ? (
        <Empty title="No changes">
          <p>The two audits saw the same site. Choose another under “From” to look further back.</p>
        </Empty>
      ) : (
        <>
          <Pills
            label="Kinds of change"
            name="kind"
            chosen={kind}
            options={kinds.map((each) => [each, KIND_WORDING[each][0], formatNumber(counts[each])])}
          />
          {EXPLANATIONS[kind] && <p class="muted">{EXPLANATIONS[kind]}</p>}
          <Toolbar>
            <SearchFilter name="text" label="URL contains" />
          </Toolbar>
          <OfKind baseline={baseline} kind={kind} />
        </>
      )}
    </>
  );
}

function WithOther({ baseline }: { baseline: string }) {
  const { runId, edition } = useRun();
  const data = useData(
    (signal) => compare(runId, baseline, { limit: 1 }, signal),
    [runId, edition, baseline],
  );
  return (
    <Loaded data={data}>
      {({ summary }) => <Comparison baseline={baseline} summary={summary} />}
    </Loaded>
  );
}

export function ChangesView() {
  const { audit, summary } = useRun();
  const { changes } = summary;
  const baselineId = useParameter('baseline') || (changes?.before.runId ?? '');
  const isOwn = changes?.before.runId === baselineId;
  return (
    <Section
      title="Changes"
      lead="What differs between any two audits."
      actions={isOwn && <FileButton name="changes.csv" />}
    >
      <Picker baselineId={baselineId} />
      {isOwn ? (
        <Comparison baseline={null} summary={changes} />
      ) : baselineId !== '' ? (
        <WithOther baseline={baselineId} />
      ) : (
        <Empty title="This audit was not compared with another">
          <p>
            Choose one under “From”, or{' '}
            <a href={projectFormPath(audit.projectId)}>audit the site again</a>. In a project, each
            audit is compared with the one before.
          </p>
        </Empty>
      )}
    </Section>
  );
}
