const COLOURS = `
:root {
  color-scheme: light;
  --page: #f6f7f8; --card: #fff; --inset: #f3f5f7; --line: #dfe3e8; --edge: #858f9b;
  --text: #1b222b; --muted: #58626f; --link: #1a5aa8;
  --error: #b3261e; --error-tint: #fcebe9; --warning: #875400; --warning-tint: #fdf2d9;
  --notice: #2b5c9b; --notice-tint: #e8f0fb; --good: #1b6e43; --good-tint: #e4f4ea;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    color-scheme: dark;
    --page: #12161b; --card: #1a2027; --inset: #222932; --line: #303944; --edge: #6b7785;
    --text: #e4e8ed; --muted: #9fabb8; --link: #8dbbf5;
    --error: #f59a92; --error-tint: #3d2322; --warning: #e9bd63; --warning-tint: #372d17;
    --notice: #97bdf0; --notice-tint: #1f2e43; --good: #78cf9e; --good-tint: #1a3327;
  }
}
.error { color: var(--error); --tint: var(--error-tint); }
.warning { color: var(--warning); --tint: var(--warning-tint); }
.notice { color: var(--notice); --tint: var(--notice-tint); }
.good { color: var(--good); --tint: var(--good-tint); }
.plain { color: var(--muted); --tint: var(--inset); }
.muted, .lead, .left-out, .note, dt, footer { color: var(--muted); }`;

const BASE = `
* { box-sizing: border-box; margin: 0; }
[hidden] { display: none !important; }
html { background: var(--page); color: var(--text); -webkit-text-size-adjust: 100%; }
body {
  overflow-wrap: anywhere;
  font: 0.9375rem/1.5 system-ui, -apple-system, 'Segoe UI', Roboto, Arial, sans-serif;
}
h1 { font-size: 1.875rem; line-height: 1.2; letter-spacing: -0.01em; margin: 0.25rem 0 0.625rem; }
h2 { font-size: 1.25rem; margin-bottom: 0.75rem; }
h2:has(+ .lead) { margin-bottom: 0.125rem; }
h3 { font-size: inherit; font-weight: 600; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
ul, ol { list-style: none; padding: 0; }
code, .code { font-family: ui-monospace, Menlo, Consolas, monospace; font-size: 0.875em; }
code { display: inline-block; }
q { color: var(--muted); }
summary { cursor: pointer; }
table { width: 100%; border-collapse: collapse; }
th { text-align: left; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
section { margin-top: 2.25rem; scroll-margin-top: 1rem; }
.url { unicode-bidi: isolate; direction: ltr; }
.lead { margin-bottom: 0.75rem; }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
.empty { padding: 1.25rem; }
.fields { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.125rem 1rem; }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
.badge {
  display: inline-block; padding: 0 0.5rem; border-radius: 5px; background: var(--tint);
  font-size: 0.75rem; font-weight: 600; line-height: 1.375rem; white-space: nowrap;
}`;

const OVERVIEW = `
.brand {
  color: var(--muted); font-size: 0.75rem; font-weight: 600;
  letter-spacing: 0.08em; text-transform: uppercase;
}
.banner {
  margin-top: 1.5rem; padding: 1rem 1.25rem; background: var(--tint);
  border-left: 4px solid; border-radius: 6px;
}
.banner h2 { font-size: 1.0625rem; margin-bottom: 0.25rem; }
.banner p { color: var(--text); }
#notes p + p { margin-top: 0.375rem; }
.health {
  display: grid; grid-template-columns: repeat(6, 1fr); margin-top: 1.5rem; overflow: hidden;
}
.health > div { padding: 1rem 1.25rem; box-shadow: 1px 0 var(--line), 0 1px var(--line); }
.health dt, .note { font-size: 0.8125rem; }
.figure { font-size: 1.75rem; font-weight: 650; line-height: 1.3; white-space: nowrap; }
.charts { display: grid; grid-template-columns: repeat(3, 1fr); gap: 1rem; }
.chart { padding: 1rem 1.25rem; font-size: 0.875rem; }
.chart caption { text-align: left; margin-bottom: 0.5rem; }
.chart caption > * { display: block; }
.chart th { font-weight: 400; white-space: nowrap; padding: 0.1875rem 0; }
.chart .length { width: 100%; padding: 0 0.75rem; }
#time .charts { grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); }
.chart svg { display: block; fill: currentColor; opacity: 0.8; }`;

const SEGMENTS = `
.segment { max-width: 12rem; overflow: hidden; text-overflow: ellipsis; vertical-align: bottom; }
#segments table { font-size: 0.875rem; }
#segments :is(th, td) { padding: 0.5rem 1.25rem; }
#segments thead th { color: var(--muted); font-size: 0.8125rem; }
#segments tbody th { min-width: 6.5rem; font-weight: 600; }
#segments tbody tr { border-top: 1px solid var(--line); }`;

const GROUPS = `
.group + .group { border-top: 1px solid var(--line); }
.group > summary {
  display: flex; align-items: baseline; gap: 0.75rem; padding: 0.75rem 1.25rem;
  list-style: none; outline-offset: -2px; border-radius: 9px;
}
.group > summary::-webkit-details-marker { display: none; }
.group > summary:hover h3 { color: var(--link); }
.group > summary > .badge { flex: none; width: 4.5rem; padding: 0; text-align: center; }
.group > summary h3 { flex: 1; min-width: 40%; }
.group > summary::after {
  content: ''; flex: none; width: 0.4375rem; height: 0.4375rem; margin-left: 0.25rem;
  border: solid var(--muted); border-width: 0 2px 2px 0;
  transform: translateY(-2px) rotate(-45deg);
}
.group[open] > summary::after { transform: translateY(-3px) rotate(45deg); }
.count { font-weight: 600; font-variant-numeric: tabular-nums; white-space: nowrap; }
.amount { color: var(--muted); text-align: right; }
.group-body { display: grid; gap: 0.5rem; padding: 0 1.25rem 1rem; font-size: 0.875rem; }
.advice {
  display: grid; grid-template-columns: repeat(auto-fit, minmax(min(18rem, 100%), 1fr));
  gap: 0.75rem 2rem; padding: 0.75rem 1rem; background: var(--inset); border-radius: 6px;
}
.advice dt { color: var(--text); font-weight: 600; }
.findings > li, .urls > li { padding: 0.625rem 0; overflow: hidden; overflow: clip; overflow-clip-margin: 4px; }
.findings > li + li, .urls > li + li { border-top: 1px solid var(--line); }
.subject { font-weight: 600; }
.evidence > div { display: grid; grid-template-columns: 11rem 1fr; gap: 0 1rem; margin-top: 0.25rem; }
.chain li + li::before { content: '→ '; color: var(--muted); }
.chain li + li { margin-top: 0.125rem; }
.referrers { margin-top: 0.25rem; }
.referrers > summary { color: var(--muted); width: fit-content; }
.referrers > :not(summary) { margin-left: 1rem; }
.referrers ul { columns: 28rem; }
.referrers li { break-inside: avoid; }
.more > summary { color: var(--link); width: fit-content; }
.rule { padding: 0.125rem 0.375rem; background: var(--inset); border-radius: 4px; user-select: all; }
.code { color: var(--muted); font-size: 0.75rem; }`;

const FIXES = `
.rank { flex: none; width: 1.25rem; color: var(--muted); font-variant-numeric: tabular-nums; }
.where { display: block; color: var(--muted); font-weight: 400; font-size: 0.875rem; }
.card > .more > summary { padding: 0.75rem 1.25rem; }
.card > .more { border-top: 1px solid var(--line); }
.signals { min-width: 48rem; font-size: 0.875rem; }
.signals :is(th, td) { padding: 0.5rem 0.75rem; vertical-align: baseline; }
.signals :is(th, td):first-child { padding-left: 1.25rem; }
.signals th { color: var(--muted); font-size: 0.8125rem; white-space: nowrap; }
.signals td { border-top: 1px solid var(--line); overflow-wrap: break-word; }
.signals .url { overflow-wrap: anywhere; }
.values td:first-child { width: 40%; }
.values td:nth-child(n + 4) { white-space: nowrap; }
.values td:is(:nth-child(2), :nth-child(3)) { overflow-wrap: anywhere; }
#extracted .values { min-width: 0; }
.group > .left-out { padding: 0.75rem 1.25rem; }`;

const CONTROLS = `
.controls, .pager { display: flex; flex-wrap: wrap; gap: 0.75rem; padding: 1rem 1.25rem; }
.controls label { display: grid; gap: 0.125rem; color: var(--muted); font-size: 0.8125rem; }
.controls .search { flex: 1 1 14rem; }
input, select, .pager button {
  height: 2.25rem; min-width: 0; padding: 0 0.625rem; font: inherit; font-size: 0.875rem;
  color: var(--text); background: var(--card); border: 1px solid var(--edge); border-radius: 6px;
}
select { width: 9rem; text-overflow: ellipsis; }
button { cursor: pointer; }
.pager { align-items: center; border-top: 1px solid var(--line); }
.pager p { flex: 1; color: var(--muted); font-size: 0.875rem; }
.pager [aria-disabled=true] { opacity: 0.45; cursor: default; }
.scroller { overflow-x: auto; outline-offset: -2px; }`;

const NARROW = `
@media (max-width: 60rem) { .health { grid-template-columns: repeat(3, 1fr); } }
@media screen and (max-width: 60rem) { .charts { grid-template-columns: 1fr; } }
@media screen and (max-width: 36rem) {
  h1 { font-size: 1.5rem; }
  .health > div, .group > summary, .controls, .pager { padding: 0.75rem; }
  .health { grid-template-columns: 1fr 1fr; }
  .figure { font-size: 1.5rem; }
  .rank { width: auto; }
  #fixes .amount { display: none; }
  .group-body { padding: 0 0.75rem 0.75rem; }
  .evidence > div { display: flex; flex-wrap: wrap; gap: 0 0.5rem; }
  #segments tr { display: grid; grid-template-columns: 4fr 6fr 4fr 6fr 5fr; padding: 0.5rem 0.75rem; }
  #segments tr > * { min-width: 0; padding: 0; }
  #segments tr > :first-child { grid-column: 1 / -1; }
  #segments thead th { font-size: 0.75rem; font-weight: 400; }
  .controls label { flex: 1 1 30%; min-width: 0; }
  .controls .search { flex-basis: 100%; }
  input, select { width: 100%; font-size: 1rem; }
}`;

const PRINT = `
@media print {
  html { background: none; font-size: 80%; print-color-adjust: exact; }
  nav, .pager button, .group > summary::after, .more > summary { display: none; }
  .group::details-content { content-visibility: visible; }
  .more::details-content { content-visibility: visible; }
  h2, .lead, summary { break-after: avoid; }
  tr, .findings > li, .urls > li, .advice, .chart, .health { break-inside: avoid; }
  .scroller { overflow: visible; }
  thead { display: table-row-group; }
}`;

/** The page around the components, and the table that only report.html has. */
const DOCUMENT = `
body { max-width: 72rem; margin: 0 auto; padding: 2.5rem 1.5rem; }
footer { margin-top: 2.25rem; font-size: 0.8125rem; }
nav { display: flex; flex-wrap: wrap; gap: 0.25rem 1.5rem; margin-top: 1rem; }
nav a { padding: 0.25rem 0; }
#pages table { min-width: 61rem; table-layout: fixed; font-size: 0.875rem; }
#pages :is(th, td) { padding: 0.5rem; vertical-align: baseline; overflow: hidden; }
#pages :is(th, td):first-child { padding-left: 1.25rem; }
#pages :is(th, td):last-child { padding-right: 1.25rem; }
#pages th { color: var(--muted); font-size: 0.8125rem; white-space: nowrap; }
#pages th:nth-child(n + 2) { width: 5.75rem; }
#pages th:is(:nth-child(3), :nth-child(4)) { width: 7.5rem; }
#pages th:is(:nth-child(5), :nth-child(6)) { width: 4.75rem; }
#pages th:last-child { width: 6.25rem; }
#pages th button { padding: 0; border: 0; background: none; color: inherit; font: inherit; }
#pages th button:hover, #pages th[aria-sort] { color: var(--link); }
th[aria-sort=ascending] button::after { content: ' ↑' / ''; }
th[aria-sort=descending] button::after { content: ' ↓' / ''; }
#pages td { border-top: 1px solid var(--line); }
#pages td p { color: var(--muted); font-size: 0.8125rem; }
#pages td:nth-child(n + 5) { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
#pages td .badge + .badge { margin-top: 0.125rem; }
@media (scripting: enabled) { .later-rows { display: none; } }
@media screen and (max-width: 36rem) {
  body { padding: 1.5rem 0.75rem; }
  nav { column-gap: 1rem; }
  #pages table { min-width: 62rem; }
  #pages :is(th, td):first-child { padding-left: 0.75rem; }
}
@media print {
  body { max-width: none; padding: 0; }
  #pages table { min-width: 0; }
  nav { display: none; }
}`;

/** Of the components, in report.html and in the web app. */
export const SHARED_STYLES = [
  COLOURS,
  BASE,
  OVERVIEW,
  SEGMENTS,
  GROUPS,
  FIXES,
  CONTROLS,
  NARROW,
  PRINT,
].join('');

export const STYLES = SHARED_STYLES + DOCUMENT;
