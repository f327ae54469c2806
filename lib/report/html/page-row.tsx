// A row of the table of pages. There are up to 10,000, so they are put together as text, which is
// several times quicker than components. Every value that is no number passes through `escaped`.
import { renderToString } from 'preact-render-to-string';
import { clipMiddle, countOf, formatBytes, formatMs, formatNumber } from '../../audit/format.js';
import { SEVERITIES, type Severity } from '../../audit/rows.js';
import { escaped } from './escaped.js';
import { codeInWords } from './evidence-wording.js';
import type { PageFields, ShownPage } from './model.js';
import { crawledMarkup, SegmentName, shortUrlMarkup, toneOfStatus, type Tone } from './text.js';

/** By place, as a name can hold spaces. */
export const segmentTag = (place: number | null) => `segment-${place ?? 'none'}`;

function tagsOf(
  { page, findings, segmentPlace }: ShownPage,
  severities: readonly string[],
): string {
  const { status, indexable, audited, sources } = page;
  const tags = [
    status === null ? 'none' : `${Math.floor(status / 100)}xx`,
    indexable ? 'indexable' : 'excluded',
  ];
  if (severities.length > 0) tags.push(...severities);
  else if (audited) tags.push('clean');
  if (!audited) tags.push('unaudited');
  tags.push(...findings.codes, ...sources, segmentTag(segmentPlace));
  return tags.join(' ');
}

const badge = (tone: Tone, text: string) => `<span class="badge ${tone}">${escaped(text)}</span>`;
const noteOn = (code: string | null) =>
  code === null ? '' : `<p>${escaped(codeInWords(code))}</p>`;

function cell(sortKey: number | null, markup: string, title = ''): string {
  const sort = sortKey === null ? 'data-sort' : `data-sort="${sortKey}"`;
  return `<td ${sort}${title === '' ? '' : ` title="${escaped(title)}"`}>${markup}</td>`;
}

function numberCell(
  value: number | null,
  format: (value: number) => string,
  title?: string,
): string {
  return cell(value, value === null ? '–' : escaped(format(value)), title);
}

const formatRank = (rank: number) => `${rank.toFixed(2)}×`;

function numberCells({ page, relativeRank }: ShownPage): string {
  const { depth, reachedFrom, inlinks, bytes, responseMs } = page;
  const path = reachedFrom === null ? undefined : `Reached from ${clipMiddle(reachedFrom, 160)}`;
  return (
    numberCell(depth, formatNumber, path) +
    numberCell(inlinks, formatNumber) +
    numberCell(relativeRank === null ? null : Number(relativeRank.toFixed(2)), formatRank) +
    numberCell(bytes, formatBytes) +
    numberCell(responseMs, formatMs)
  );
}

const isAmiss = (status: number | null): status is number => status !== null && status !== 200;

/** Said only where one of them is known not to answer 200. */
function annotationsOf(
  { canonical, canonicalStatus, hreflang }: PageFields,
  origin: string,
): string {
  let markup = '';
  if (canonical !== null && isAmiss(canonicalStatus))
    markup += `<p>Canonical ${shortUrlMarkup(canonical, origin)} answers ${canonicalStatus}</p>`;
  const amiss = hreflang.filter(({ status }) => isAmiss(status));
  const first = amiss[0];
  if (first === undefined) return markup;
  const alternate = `${crawledMarkup(first.hreflang)} ${shortUrlMarkup(first.url, origin)}`;
  const more = amiss.length > 1 ? `, and ${formatNumber(amiss.length - 1)} more not 200` : '';
  return `${markup}<p>Alternate for ${alternate} answers ${first.status ?? ''}${more}</p>`;
}

function pageCell(page: PageFields, origin: string): string {
  const { url, segment, title, redirectTo, error, carriedOver } = page;
  let markup = `${shortUrlMarkup(url, origin)} `;
  if (segment !== null) markup += renderToString(<SegmentName name={segment} />);
  if (title !== null) markup += `<p>${crawledMarkup(title)}</p>`;
  if (redirectTo !== null) markup += `<p>Redirects to ${shortUrlMarkup(redirectTo, origin)}</p>`;
  markup += noteOn(error) + annotationsOf(page, origin);
  return `<td>${markup}${carriedOver ? '<p>Carried over, not re-checked</p>' : ''}</td>`;
}

function findingsCell(
  { page, findings, checkTitles }: ShownPage,
  severities: readonly Severity[],
): string {
  let markup = severities.length > 0 ? '' : page.audited ? '–' : 'Not audited';
  for (const severity of severities)
    markup += badge(severity, countOf(findings[severity], severity));
  const gravity = findings.error * 1e6 + findings.warning * 1e3 + findings.notice;
  return cell(gravity, markup + noteOn(page.notAuditedBecause), checkTitles.join('\n'));
}

export function pageRowMarkup(shown: ShownPage, origin: string): string {
  const { page, findings } = shown;
  const { status } = page;
  const severities = SEVERITIES.filter((severity) => findings[severity] > 0);
  return (
    `<tr data-tags="${escaped(tagsOf(shown, severities))}">` +
    pageCell(page, origin) +
    cell(
      status,
      status === null ? badge('plain', 'No status') : badge(toneOfStatus(status), String(status)),
    ) +
    `<td>${page.indexable ? 'Yes' : 'No'}${noteOn(page.notIndexableBecause)}</td>` +
    findingsCell(shown, severities) +
    `${numberCells(shown)}</tr>`
  );
}
