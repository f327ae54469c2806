import { clip } from '../../audit/format.js';
import type { Json } from '../../audit/rows.js';
import { renderingWeb } from '../../render/rendering-web.js';
import { planAudit } from '../../service/plan.js';
import { onOnePage, tryExtraction, type TriedPage } from '../../service/try-extraction.js';
import { requestFrom, showPlan } from '../audit-request.js';
import { EXIT } from '../exit-codes.js';
import { withPlatform, type CommandOptions } from '../session.js';
import { answer, answerJson, counted, tell } from '../terminal.js';

const SHOWN_VALUES = 20;
const SHOWN_LENGTH = 500;

const shown = (value: Json) => clip(JSON.stringify(value), SHOWN_LENGTH);

function valueLines(name: string, value: Json, hasProblem: boolean): string[] {
  if (value === null) return [`${name}: ${hasProblem ? 'unknown' : 'nothing matched'}`];
  if (!Array.isArray(value)) return [`${name}: ${shown(value)}`];
  const more = value.length - SHOWN_VALUES;
  return [
    `${name}: ${counted(value.length, 'value')}`,
    ...value.slice(0, SHOWN_VALUES).map((each) => `  ${shown(each)}`),
    ...(more > 0 ? [`  and ${more} more, which --json shows`] : []),
  ];
}

function pdfLines({ problem, ...facts }: NonNullable<TriedPage['pdf']>): string[] {
  const { title, author, createdAt: created, pageCount: pages } = facts;
  const known = Object.entries({ title, author, created, pages }).filter(([, is]) => is !== null);
  const lines = known.map(([label, value]) => `PDF ${label}: ${shown(value)}`);
  return problem === null ? lines : [...lines, `PDF ${problem.kind}: ${problem.detail}`];
}

function linesOf({ extracted, matches, extractionProblems, pdf }: TriedPage): string[] {
  const problems = extractionProblems ?? [];
  const hasProblem = (name: string) => problems.some((each) => each.name === name);
  return [
    ...(pdf === null ? [] : pdfLines(pdf)),
    ...Object.entries(extracted).flatMap(([name, is]) => valueLines(name, is, hasProblem(name))),
    ...Object.entries(matches).map(([name, count]) => `${name}: count ${count}`),
    ...problems.map(({ name, kind, detail }) => `${name} is ${kind.replace('-', ' ')}: ${detail}`),
  ];
}

/** Returns the exit code. */
export function showTriedPage(page: TriedPage, { json }: CommandOptions): number {
  if (json) answerJson(page);
  if (page.problem !== null) {
    tell(`legwork: ${page.problem}`);
    return EXIT.failed;
  }
  const lines = linesOf(page);
  if (!json) answer([page.url, ...lines.map((line) => `  ${line}`)].join('\n'));
  if (lines.length === 0) tell("Nothing was tried. Give --extract 'price=css:.price' or --match.");
  return EXIT.done;
}

export async function extract(url: string, options: CommandOptions): Promise<number> {
  const request = onOnePage(await requestFrom([url], options), url);
  return withPlatform(options, async (platform) => {
    const plan = await planAudit(platform, request);
    showPlan(plan);
    const page = await tryExtraction({ platform, web: renderingWeb() }, plan, {
      allowPrivate: true,
    });
    return showTriedPage(page, options);
  });
}
