import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';

interface Headed {
  title: string;
  lead?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export type Crumb = readonly [text: string, href: string];

/** A view's one h1, which is the window's title too. */
export function Page({
  title,
  lead,
  actions,
  crumbs = [],
  children,
}: Headed & { crumbs?: Crumb[] }) {
  useEffect(() => {
    document.title = `${title} · Legwork`;
  }, [title]);
  return (
    <div class="page">
      <div class="page-head">
        <div>
          {crumbs.length > 0 && (
            <nav class="crumbs" aria-label="Breadcrumbs">
              {crumbs.map(([text, href]) => (
                <a key={href} href={href}>
                  <bdi>{text}</bdi>
                </a>
              ))}
            </nav>
          )}
          <h1>
            <bdi>{title}</bdi>
          </h1>
          {lead && <div class="muted">{lead}</div>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

export function Section({ title, lead, actions, children }: Headed) {
  return (
    <section class="section">
      <div class="section-head">
        <div>
          <h2>
            <bdi>{title}</bdi>
          </h2>
          {lead && <p class="muted">{lead}</p>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </div>
      {children}
    </section>
  );
}
