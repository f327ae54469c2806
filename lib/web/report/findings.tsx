import type { ComponentChildren } from 'preact';
import { countOf, formatNumber, inWords } from '../../audit/format.js';
import { SEVERITIES, type CheckInfo, type Fix, type Severity } from '../../audit/rows.js';
import { Advice, FindingItem, NATURES, NoFindings } from '../../report/html/findings.js';
import { Badge, Crawled } from '../../report/html/text.js';
import { Section } from '../ui/page.js';
import { Empty, Loaded } from '../ui/states.js';
import { Table, type Column } from '../ui/table.js';
import { ChoiceFilter, SearchFilter, Toolbar, useParameter, type Options } from './filters.js';
import { PagedList, useRows } from './listing.js';
import { MuteButton } from './muting.js';
import { useHref, useOutline, useResult, useRun, type Outline } from './run.js';
import { asShown } from './shown-finding.js';

const FINDINGS_A_PAGE = 25;

export const SEVERITY_OPTIONS: Options = SEVERITIES.map((each) => [each, inWords(each)]);

function gravestOf({ findingsByCode }: Outline['breakdown'], check: CheckInfo): Severity {
  return SEVERITIES.find((each) => (findingsByCode[check.code]?.[each] ?? 0) > 0) ?? check.severity;
}

export function CheckTable({ codes }: { codes: string[] }) {
  const { findingsByCode, changes } = useRun().summary;
  const { checks, breakdown } = useOutline();
  const href = useHref();
  const since: Column<CheckInfo> = {
    title: 'Since the baseline',
    cell({ code }) {
      const [added, resolved] = [changes?.newByCode[code], changes?.resolvedByCode[code]];
      return (
        <>
          {added && <Badge tone="error">{formatNumber(added)} new</Badge>}{' '}
          {resolved && <Badge tone="good">{formatNumber(resolved)} resolved</Badge>}
          {!added && !resolved && <span class="muted">–</span>}
        </>
      );
    },
  };
  const columns: Column<CheckInfo>[] = [
    {
      title: 'Check',
      kind: 'wide',
      cell: ({ code, title, nature }) => (
        <>
          <a class="subject" href={href('findings', { code })}>
            {title}
          </a>{' '}
          {NATURES[nature] && <Badge tone="plain">{NATURES[nature].label}</Badge>}
        </>
      ),
    },
    {
      title: 'Severity',
      cell(check) {
        const severity = gravestOf(breakdown, check);
        return <Badge tone={severity}>{inWords(severity)}</Badge>;
      },
    },
    { title: 'Topic', cell: ({ group }) => inWords(group) },
    ...(changes ? [since] : []),
    {
      title: 'Findings',
      kind: 'number',
      cell: ({ code }) => formatNumber(findingsByCode[code] ?? 0),
    },
  ];
  const rows = codes.flatMap((code) => checks.get(code) ?? []);
  return <Table label="Findings by check" columns={columns} rows={rows} stacks />;
}

function ByCheck() {
  const { summary } = useRun();
  const { checks, breakdown } = useOutline();
  const [severity, topic, text] = [
    useParameter('severity'),
    useParameter('topic'),
    useParameter('text'),
  ];
  const fired = Object.keys(summary.findingsByCode).flatMap((code) => checks.get(code) ?? []);
  if (fired.length === 0) return <NoFindings model={{ summary, checks }} />;
  const codes = fired
    .filter(({ code }) => !severity || breakdown.findingsByCode[code]?.[severity as Severity])
    .filter(({ group }) => !topic || group === topic)
    .filter(({ code, title }) => `${code} ${title}`.toLowerCase().includes(text.toLowerCase()))
    .map(({ code }) => code);
  const topics = [...new Set(fired.map(({ group }) => group))].sort();
  return (
    <Section
      title="Findings"
      lead={`${formatNumber(fired.length)} of ${countOf(checks.size, 'check')} found something. The most important come first.`}
    >
      <Toolbar>
        <SearchFilter name="text" label="Search checks" placeholder="Title or code" />
        <ChoiceFilter name="severity" label="Severity" options={SEVERITY_OPTIONS} />
        <ChoiceFilter
          name="topic"
          label="Topic"
          options={topics.map((each) => [each, inWords(each)])}
        />
      </Toolbar>
      {codes.length > 0 ? (
        <CheckTable codes={codes} />
      ) : (
        <Empty title="No check matches">
          <p>Change or clear the filters.</p>
        </Empty>
      )}
    </Section>
  );
}

function FindingList({ check, fix }: { check: CheckInfo; fix?: Fix }) {
  const { segments, findingsByCode } = useRun().summary;
  const { checks, breakdown } = useOutline();
  const href = useHref();
  const { code } = check;
  const filters = { urlContains: useParameter('text'), segment: useParameter('segment') };
  const which = fix ? { fixId: fix.fixId } : { code };
  const data = useRows('findings', { ...which, ...filters, limit: FINDINGS_A_PAGE });
  const severity = fix?.severity ?? gravestOf(breakdown, check);
  const hasAny = Object.hasOwn(findingsByCode, code);
  const lead = (
    <>
      <Badge tone={severity}>{inWords(severity)}</Badge>{' '}
      {fix ? (
        <>
          Fix {fix.fixId}: <Crawled text={fix.where} />
        </>
      ) : (
        <>
          <code>{code}</code> {NATURES[check.nature]?.note}
        </>
      )}
    </>
  );
  const actions = hasAny && (
    <>
      <a class="button" href={fix ? href('findings', { code }) : href('pages', { code })}>
        {fix ? 'All of this check' : 'Show in Pages'}
      </a>
      <MuteButton code={code} pattern={fix?.pattern} url={fix?.kind === 'url' ? fix.url : null} />
    </>
  );
  const whatNext: ComponentChildren = (
    <>
      {hasAny ? 'Change the filters, see' : 'See'} <a href={href('muted')}>what is muted</a>, or go
      to <a href={href('findings')}>all findings</a>.
    </>
  );
  return (
    <Section title={check.title} lead={lead} actions={actions}>
      <div class="card">
        <Advice check={check} />
      </div>
      <Toolbar>
        <SearchFilter name="text" label="URL contains" />
        {segments.length > 0 && (
          <ChoiceFilter
            name="segment"
            label="Segment"
            options={segments.map(({ name }) => [name, name])}
          />
        )}
      </Toolbar>
      <PagedList data={data} noun={['finding']} empty={['No findings here', whatNext]}>
        {(findings) => (
          <ul class="findings">
            {findings.map((finding, at) => (
              <FindingItem
                key={finding.url + String(at)}
                finding={asShown(finding)}
                groupSeverity={severity}
              >
                {finding.code !== code && (
                  <p class="muted">With the same cause: {checks.get(finding.code)?.title}</p>
                )}
                <div class="row-action">
                  <MuteButton small code={finding.code} url={finding.url} />
                </div>
              </FindingItem>
            ))}
          </ul>
        )}
      </PagedList>
    </Section>
  );
}

function NoSuch({ noun }: { noun: string }) {
  return (
    <Empty title={`This audit has no such ${noun}`}>
      <p>
        Go to <a href={useHref()('findings')}>all findings</a>.
      </p>
    </Empty>
  );
}

function OfFix({ fixId }: { fixId: string }) {
  const { checks } = useOutline();
  return (
    <Loaded data={useResult('fixes', { fixId })}>
      {({ items: [fix] }) => {
        const check = checks.get(fix?.code ?? '');
        return check ? <FindingList check={check} fix={fix} /> : <NoSuch noun="fix" />;
      }}
    </Loaded>
  );
}

export function FindingsView() {
  const [code, fixId] = [useParameter('code'), useParameter('fixId')];
  const check = useOutline().checks.get(code);
  if (fixId !== '') return <OfFix fixId={fixId} />;
  if (code === '') return <ByCheck />;
  return check ? <FindingList key={code} check={check} /> : <NoSuch noun="check" />;
}
