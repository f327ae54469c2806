import type { RenderedFacts, RenderSummary } from '../../facts/render.js';
import { RENDER_TERMS } from '../../facts/render.js';
import { oncePerSite } from './once-per-site.js';
import type { HtmlPage, Page } from './page.js';
import { spreadable } from './page-html.js';
import type { Site } from './site.js';
import { notFoundHeadline } from './soft-404.js';

export type RenderedPage = HtmlPage & { render: RenderedFacts };

export function isRendered(page: Page): page is RenderedPage {
  return page.html !== null && page.render?.outcome === 'rendered';
}

/** The audited ones, in crawl order. */
export const renderedPages = oncePerSite((site) => site.htmlPages.filter(isRendered));

export function renderedWordsOf({ html }: RenderedPage): number {
  return html.markup?.content.words ?? 0;
}

/** The crawler kept a script or data from it that it may have needed. No page needs a tracker. */
export function wasHindered({ render }: RenderedPage): boolean {
  return render.blocked?.some(({ by }) => by !== 'tracker') ?? false;
}

/** The headline by which scripts alone make the page an error page. */
export function notFoundViewOf(site: Site, page: Page): string | undefined {
  if (!isRendered(page)) return undefined;
  const { soft404Words } = site.settings.thresholds;
  const { source } = page.render;
  if (renderedWordsOf(page) >= soft404Words) return undefined;
  const asSent = { ...spreadable(page.html), ...source, markup: undefined };
  const wasOneAlready = source.words < soft404Words && notFoundHeadline(asSent) !== undefined;
  return wasOneAlready ? undefined : notFoundHeadline(page.html);
}

export function renderSummaryOf({ settings, pages }: Site): RenderSummary | undefined {
  if (!settings.render) return undefined;
  const rendered = pages.filter(isRendered);
  const hasFailed = ({ render }: Page) =>
    render !== undefined && render.outcome !== 'rendered' && render.outcome !== 'redirected';
  return {
    acceptedTerms: RENDER_TERMS,
    viewport: settings.renderViewport,
    pagesRendered: rendered.length,
    pagesFailed: pages.filter(hasFailed).length,
    pagesUnsettled: rendered.filter(({ render }) => render.isUnsettled).length,
  };
}
