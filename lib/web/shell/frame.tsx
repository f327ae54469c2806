import type { ComponentChildren } from 'preact';
import { useEffect, useErrorBoundary, useLayoutEffect, useRef } from 'preact/hooks';
import { useMe } from '../api/me.js';
import { useLocation } from '../router.js';
import { Button } from '../ui/button.js';
import { Page } from '../ui/page.js';
import { Failure } from '../ui/states.js';
import { viewAt } from './views.js';

const PLACES = [
  ['Projects', '/', /^\/(?:projects|$)/],
  ['Audits', '/audits', /^\/audits/],
  ['Crawl log', '/log', /^\/log/],
  ['API keys', '/keys', /^\/keys/],
  ['Credits', '/credits', /^\/credits/],
  ['Installation', '/installation', /^\/installation/],
] as const;

/** A fault in one view leaves the way to the others open. */
function Contained({ path, children }: { path: string; children: ComponentChildren }) {
  const [error, reset] = useErrorBoundary(reportError) as [Error | undefined, () => void];
  useEffect(reset, [path]);
  if (error === undefined) return children;
  return (
    <Page title="This view could not be shown" lead="Reload the page, or choose another view.">
      <Failure error={error} />
    </Page>
  );
}

export function Frame(props: { onSignOut: () => void; children: ComponentChildren }) {
  const { onSignOut, children: notice } = props;
  const { path, query } = useLocation();
  const { holder, account, readOnly } = useMe();
  const main = useRef<HTMLElement>(null);
  const shown = useRef({ path, search: query.toString() });

  useLayoutEffect(() => {
    const before = shown.current;
    shown.current = { path, search: query.toString() };
    if (before.path === path && before.search === shown.current.search) return;
    // A tab or a filter keeps the focus, as its neighbours are the likely next stop.
    const { activeElement, body } = document;
    if (before.path === path ? activeElement !== body : activeElement?.closest('.tabs')) return;
    main.current?.focus({ preventScroll: true });
    if (before.path !== path) scrollTo(0, 0);
  });

  return (
    <>
      <header class="bar">
        <button type="button" class="button skip" onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <a class="logo" href="/">
          Legwork
        </a>
        <nav aria-label="Main">
          {PLACES.map(([text, href, paths]) => (
            <a key={href} href={href} aria-current={paths.test(path) ? 'page' : undefined}>
              {text}
            </a>
          ))}
        </nav>
        <div class="actions">
          <bdi class="holder muted" title={`Account: ${account}`}>
            {holder.name}
          </bdi>
          {readOnly && <span class="badge plain">Read-only</span>}
          <Button kind="quiet" onClick={onSignOut}>
            Sign out
          </Button>
          {!readOnly && (
            <a class="button primary" href="/new">
              New audit
            </a>
          )}
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        {notice}
        <Contained path={path}>{viewAt(path)}</Contained>
      </main>
    </>
  );
}
