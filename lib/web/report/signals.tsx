import { countOf, formatNumber } from '../../audit/format.js';
import { canonicalColumns, hreflangColumns } from '../../report/html/signal-tables.js';
import { Section } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { FileButton } from './downloads.js';
import { ChoiceFilter, SearchFilter, Toolbar, useParameter } from './filters.js';
import { asColumns, NO_MATCH, PagedTable, useRows } from './listing.js';
import { useOutline, useRun } from './run.js';

const KINDS = Object.entries({
  self: 'The page itself',
  other: 'Another page',
  offsite: 'Another site',
  conflict: 'Several, which conflict',
  invalid: 'None is valid',
});

function useProblemQuery() {
  const problem = useParameter('problem');
  if (problem === 'some') return { present: 'problems' };
  return problem === 'none' ? { missing: 'problems' } : { problems: problem };
}

function ProblemFilter({ prefix }: { prefix: string }) {
  const { checks } = useOutline();
  const fired = Object.keys(useRun().summary.findingsByCode).filter((code) =>
    code.startsWith(prefix),
  );
  const options = [
    ['some', 'With a problem'],
    ['none', 'Without a problem'],
    ...fired.map((code) => [code, checks.get(code)?.title ?? code] as const),
  ] as const;
  return <ChoiceFilter name="problem" label="Problems" any="With or without" options={options} />;
}

function leadOf({ total, withProblems }: { total: number; withProblems: number }, noun: string) {
  return `${countOf(total, noun)}, ${withProblems === 0 ? 'none' : formatNumber(withProblems)} with a problem.`;
}

export function CanonicalsView() {
  const { checks, breakdown } = useOutline();
  const filters = { pageContains: useParameter('text'), kind: useParameter('kind') };
  const data = useRows('canonicals', { ...filters, ...useProblemQuery() });
  if (breakdown.canonicals.total === 0) {
    return (
      <Empty title="No page declares a canonical">
        <p>Where several URLs show one page, add a canonical link that names the one to index.</p>
      </Empty>
    );
  }
  const columns = asColumns(canonicalColumns(checks), ['Page', 'Canonical', 'Problems']);
  return (
    <Section
      title="Canonicals"
      lead={leadOf(breakdown.canonicals, 'canonical')}
      actions={<FileButton name="canonicals.csv" />}
    >
      <Toolbar>
        <SearchFilter name="text" label="Page URL contains" />
        <ChoiceFilter name="kind" label="Points to" options={KINDS} />
        <ProblemFilter prefix="CANONICAL" />
      </Toolbar>
      <PagedTable label="Canonicals" {...{ data, columns }} noun={['canonical']} empty={NO_MATCH} />
    </Section>
  );
}

export function HreflangView() {
  const { checks, breakdown } = useOutline();
  const data = useRows('hreflang', {
    pageContains: useParameter('text'),
    hreflangContains: useParameter('language'),
    linksBack: useParameter('linksBack'),
    ...useProblemQuery(),
  });
  if (breakdown.hreflang.total === 0) {
    return (
      <Empty title="No page has hreflang annotations">
        <p>
          A site needs them only if it has the same page in several languages or for several
          regions.
        </p>
      </Empty>
    );
  }
  const columns = asColumns(hreflangColumns(checks), ['Page', 'Language', 'Alternate', 'Problems']);
  return (
    <Section
      title="Hreflang"
      lead={leadOf(breakdown.hreflang, 'annotation')}
      actions={<FileButton name="hreflang.csv" />}
    >
      <Toolbar>
        <SearchFilter name="text" label="Page URL contains" />
        <SearchFilter name="language" label="Language" placeholder="de, en-GB or x-default" />
        <ChoiceFilter
          name="linksBack"
          label="Links back"
          options={Object.entries({ true: 'Yes', false: 'No' })}
        />
        <ProblemFilter prefix="HREFLANG" />
      </Toolbar>
      <PagedTable label="Hreflang" {...{ data, columns }} noun={['annotation']} empty={NO_MATCH} />
    </Section>
  );
}
