import type { ComponentChildren, FunctionComponent } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { formatNumber } from '../../audit/format.js';
import { InApp } from '../../report/html/surroundings.js';
import { SiteOrigin } from '../../report/html/text.js';
import { useData } from '../api/use-data.js';
import { useLocation } from '../router.js';
import { Button } from '../ui/button.js';
import { Empty, Loaded } from '../ui/states.js';
import { LinkTabs } from '../ui/tabs.js';
import { ChangesView } from './changes.js';
import { CoverageView } from './coverage.js';
import { CustomSearchView } from './custom-search.js';
import { DownloadsView, SitemapView } from './downloads.js';
import { Explorer } from './explorer/explorer.js';
import { FindingsView } from './findings.js';
import { MutedView } from './muted.js';
import { FixesView, Overview } from './overview.js';
import { PageDetail } from './page-detail.js';
import { MigrationView, RedirectsView } from './redirects.js';
import { ResourcesView } from './resources.js';
import { readResult } from './results.js';
import { RunPage } from './run-page.js';
import { OutlineContext, surroundingsOf, useHref, useRun } from './run.js';
import type { Outline, Run } from './run.js';
import { CanonicalsView, HreflangView } from './signals.js';
import { StructureView } from './structure.js';
import { TrendsView } from './trends.js';

interface View {
  title: string;
  Content: FunctionComponent;
  count?: (known: Run['summary'], outline: Outline['breakdown']) => number | undefined;
  hasTab?: (summary: Run['summary']) => boolean;
}

/** By the last part of their paths, in the order of the tabs. */
const VIEWS = new Map<string, View>(
  Object.entries<View>({
    '': { title: 'Overview', Content: Overview },
    fixes: { title: 'Fixes', Content: FixesView, count: ({ fixCount }) => fixCount },
    findings: {
      title: 'Findings',
      Content: FindingsView,
      count: ({ findingsBySeverity: { error, warning, notice } }) => error + warning + notice,
    },
    muted: { title: 'Muted', Content: MutedView, count: ({ findingsMuted }) => findingsMuted },
    pages: { title: 'Pages', Content: Explorer, count: ({ pagesCrawled }) => pagesCrawled },
    page: { title: 'Page', Content: PageDetail, hasTab: () => false },
    structure: { title: 'Structure', Content: StructureView },
    redirects: { title: 'Redirects', Content: RedirectsView, count: (_, all) => all.redirects },
    migration: {
      title: 'Migration',
      Content: MigrationView,
      hasTab: ({ migration }) => migration !== undefined,
    },
    canonicals: {
      title: 'Canonicals',
      Content: CanonicalsView,
      count: (_, all) => all.canonicals.total,
    },
    hreflang: { title: 'Hreflang', Content: HreflangView, count: (_, all) => all.hreflang.total },
    resources: { title: 'Resources', Content: ResourcesView },
    search: { title: 'Custom search', Content: CustomSearchView },
    coverage: { title: 'Not seen', Content: CoverageView },
    changes: { title: 'Changes', Content: ChangesView, count: ({ changes }) => changes?.total },
    trends: { title: 'Trends', Content: TrendsView },
    sitemap: { title: 'Sitemap', Content: SitemapView },
    downloads: { title: 'Downloads', Content: DownloadsView },
  }),
);

async function loadOutline(runId: string, signal: AbortSignal): Promise<Outline> {
  const [{ items }, breakdown] = await Promise.all([
    readResult(runId, 'checks', { limit: 1000 }, signal),
    readResult(runId, 'breakdown', {}, signal),
  ]);
  return { checks: new Map(items.map((check) => [check.code, check])), breakdown };
}

function ViewTabs({ outline }: { outline: Outline }) {
  const { summary } = useRun();
  const href = useHref();
  const shown = useViewName();
  // On a narrow screen the tabs scroll sideways.
  useLayoutEffect(() => {
    const tab = document.querySelector<HTMLElement>('.report > .tabs > [aria-current]');
    tab?.parentElement?.scrollTo({ left: tab.offsetLeft - innerWidth / 3 });
  }, [shown]);
  const tabs = [...VIEWS]
    .filter(([, { hasTab }]) => hasTab?.(summary) ?? true)
    .map(([name, { title, count }]) => {
      const amount = count?.(summary, outline.breakdown) ?? 0;
      const text = (
        <>
          {title} {amount > 0 && <span class="tab-count">{formatNumber(amount)}</span>}
        </>
      );
      return [text, href(name)] as const;
    });
  return (
    <LinkTabs label="Report" tabs={tabs} current={shown === 'page' ? href('pages') : undefined} />
  );
}

function useViewName(): string {
  return useLocation().path.split('/').slice(3).filter(Boolean).join('/');
}

/** These parameters name what a view is of. The link that changed one is gone, with its focus. */
function useLanding() {
  const { query } = useLocation();
  const subject = ['url', 'code', 'fixId', 'section'].map((name) => query.get(name));
  const landing = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // A filter or a tab that set it still has the focus.
    if (document.activeElement?.closest('.tabs, .filters')) return;
    landing.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [JSON.stringify(subject)]);
  return landing;
}

/** `children` come above every view. */
export function FullReport({ children }: { children: ComponentChildren }) {
  const { runId, audit, edition } = useRun();
  const href = useHref();
  const data = useData((signal) => loadOutline(runId, signal), [runId, edition], { keep: true });
  const surroundings = useMemo(() => surroundingsOf(runId), [runId]);
  const view = VIEWS.get(useViewName());
  const landing = useLanding();
  const origin = data.value?.breakdown.origin ?? '';
  const actions = <Button onClick={() => print()}>Print</Button>;
  return (
    <RunPage audit={audit} origin={origin} view={view?.title} actions={actions}>
      <Loaded data={data}>
        {(outline) => (
          <OutlineContext.Provider value={outline}>
            <InApp.Provider value={surroundings}>
              <SiteOrigin.Provider value={origin}>
                <div class="report">
                  <ViewTabs outline={outline} />
                  <div class="report-view" ref={landing} tabIndex={-1}>
                    {children}
                    {view === undefined ? (
                      <Empty title="The report has no such view">
                        <p>
                          Choose one of its tabs, or <a href={href()}>go to the overview</a>.
                        </p>
                      </Empty>
                    ) : (
                      <view.Content />
                    )}
                  </div>
                </div>
              </SiteOrigin.Provider>
            </InApp.Provider>
          </OutlineContext.Provider>
        )}
      </Loaded>
    </RunPage>
  );
}
