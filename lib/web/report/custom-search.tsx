import { countOf, formatNumber } from '../../audit/format.js';
import type { PageRow } from '../../audit/rows.js';
import { cellOf } from '../../report/extraction-columns.js';
import { Problem, rulesOf } from '../../report/html/extraction.js';
import { Crawled, Url } from '../../report/html/text.js';
import { projectFormPath } from '../paths.js';
import { Section } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import type { Column } from '../ui/table.js';
import { ChoiceFilter, SearchFilter, Toolbar, useParameter } from './filters.js';
import { NO_MATCH, PagedList, PagedTable, useRows } from './listing.js';
import { useHref, useRun } from './run.js';

type Rule = ReturnType<typeof rulesOf>[number];

const keyOf = ({ of, name }: Rule) => `${of}:${name}`;

function Hits({ words }: { words: string }) {
  const data = useRows('search', { q: words, all: useParameter('all'), limit: 20 });
  return (
    <PagedList
      data={data}
      noun={['page']}
      empty={['No page has these words', 'Try fewer or other words.']}
    >
      {(hits) => (
        <ul class="urls">
          {hits.map(({ url, title, metaDescription }) => (
            <li>
              <p class="subject">
                <Crawled text={title ?? 'No title'} />
              </p>
              <Url url={url} short />
              <p class="muted">
                <Crawled text={metaDescription ?? ''} />
              </p>
            </li>
          ))}
        </ul>
      )}
    </PagedList>
  );
}

function FullText() {
  const words = useParameter('q').trim();
  return (
    <>
      <Toolbar>
        <SearchFilter name="q" label="Words" />
        <ChoiceFilter
          name="all"
          label="Pages with"
          any="Any of the words"
          options={[['true', 'All of the words']]}
        />
      </Toolbar>
      {words === '' ? (
        <Empty title="Type some words">
          <p>They are looked for in titles, descriptions, H1 and H2, in any of their forms.</p>
        </Empty>
      ) : (
        <Hits words={words} />
      )}
    </>
  );
}

function RuleResults({ rule }: { rule: Rule }) {
  const { of, name, description, pages, problems } = rule;
  const isMatch = of === 'match';
  const [lacks, value] = [useParameter('lacks') === 'true', useParameter('value')];
  const [having, lacking] = isMatch
    ? ['matched', 'notMatched']
    : ['extractedPresent', 'extractedMissing'];
  const hasValues = !isMatch && !lacks;
  const query = {
    [lacks ? lacking : having]: name,
    extractedContains: hasValues && value !== '' ? `${name}=${value}` : null,
  };
  const columns: Column<PageRow>[] = [
    { title: 'Page', kind: 'wide', cell: ({ url }) => <Url url={url} short /> },
    {
      title: isMatch ? 'Count' : 'Value',
      kind: 'wide',
      cell({ matches, extracted, extractionProblems }) {
        const problem = extractionProblems?.find((each) => each.of === of && each.name === name);
        return (
          <>
            <Crawled text={String(cellOf(isMatch ? matches : extracted, name) ?? '–')} />
            {problem && <Problem {...problem} />}
          </>
        );
      },
    },
  ];
  const inExplorer = {
    ...query,
    columns: ['status', `${isMatch ? 'matches' : 'extracted'}.${name}`],
  };
  return (
    <>
      <p class="muted">
        <code>
          <Crawled text={description} />
        </code>
        <br />
        Found on {countOf(pages, 'page')}
        {problems > 0 && `; ${formatNumber(problems)} had a problem`}.{' '}
        <a href={useHref()('pages', inExplorer)}>Filter further or export in Pages</a>
      </p>
      <Toolbar>
        <ChoiceFilter
          name="lacks"
          label="Pages"
          any="That have it"
          options={[['true', 'That lack it']]}
        />
        {hasValues && <SearchFilter name="value" label="Value contains" />}
      </Toolbar>
      <PagedTable
        label="Pages"
        data={useRows('pages', query)}
        columns={columns}
        noun={['page']}
        empty={NO_MATCH}
      />
    </>
  );
}

export function CustomSearchView() {
  const { audit, summary } = useRun();
  const rules = rulesOf(summary);
  const href = useHref();
  const chosen = useParameter('rule');
  const rule = rules.find((each) => keyOf(each) === chosen);
  return (
    <Section
      title="Custom search"
      lead="Search the pages’ words, or see what extractions and content matches found."
    >
      {rules.length > 0 && (
        <nav class="pills" aria-label="Searches">
          <a href={href('search')} aria-current={rule === undefined || undefined}>
            Full text
          </a>
          {rules.map((each) => (
            <a
              href={href('search', { rule: keyOf(each) })}
              aria-current={each === rule || undefined}
            >
              {each.of === 'match' ? 'Match' : 'Extraction'}: <bdi>{each.name}</bdi>{' '}
              <span class="tab-count">{formatNumber(each.pages)}</span>
            </a>
          ))}
        </nav>
      )}
      {rule ? <RuleResults key={chosen} rule={rule} /> : <FullText />}
      {rules.length === 0 && (
        <p class="muted">
          This audit has no extraction or content match. To pull values out of pages, or find those
          with some text or markup, add one to a{' '}
          <a href={projectFormPath(audit.projectId)}>new audit</a>.
        </p>
      )}
    </Section>
  );
}
