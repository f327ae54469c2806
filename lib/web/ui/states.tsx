import type { ComponentChildren } from 'preact';
import { ApiError } from '../api/client.js';
import { useMe } from '../api/me.js';
import type { Data } from '../api/use-data.js';
import { Button } from './button.js';
import { Page } from './page.js';

const WHAT_NEXT: Partial<Record<ApiError['code'], ComponentChildren>> = {
  unreachable: 'Check that Legwork is still running and that you are online, then try again.',
  unavailable: 'Wait a moment, then try again.',
  internal: 'Try again. If it keeps failing, give this message to whoever runs Legwork.',
  'rate-limited': 'Wait a minute, then try again.',
  'no-credit': (
    <>
      Ask whoever runs Legwork for more. <a href="/credits">See your credits</a>.
    </>
  ),
  'not-found': (
    <>
      It may have been deleted, or belong to another account. <a href="/">Go to your projects</a>.
    </>
  ),
};

export function Callout(props: {
  tone: 'error' | 'warning' | 'notice' | 'good';
  children: ComponentChildren;
}) {
  const { tone, children } = props;
  return (
    <div class={`callout ${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      <div>{children}</div>
    </div>
  );
}

/** Shows nothing while there is no error. */
export function Failure({ error, retry }: { error: Error | undefined; retry?: () => void }) {
  if (error === undefined) return null;
  const next = error instanceof ApiError && WHAT_NEXT[error.code];
  return (
    <Callout tone="error">
      <p class="lines">{error.message}</p>
      {next && <p>{next}</p>}
      {retry && (
        <Button small onClick={retry}>
          Try again
        </Button>
      )}
    </Callout>
  );
}

export function Loading() {
  return (
    <p class="loading" role="status">
      Loading…
    </p>
  );
}

/** `children` say what to do next. */
export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="card empty-state">
      <p class="subject">{title}</p>
      {children}
    </div>
  );
}

/** The loading and error states of `data`, or else its value. */
export function Loaded<Value>(props: {
  data: Data<Value>;
  children: (value: Value) => ComponentChildren;
}) {
  const { value, error, reload } = props.data;
  return (
    <>
      <Failure error={error} retry={reload} />
      {value === undefined ? error === undefined && <Loading /> : props.children(value)}
    </>
  );
}

/** The empty state of a list that an audit would fill. */
export function NoneYet({ title, children }: { title: string; children: ComponentChildren }) {
  const { readOnly } = useMe();
  return (
    <Empty title={title}>
      <p>{children}</p>
      {readOnly ? (
        <p>This key is read-only, so someone else must start it.</p>
      ) : (
        <a class="button primary" href="/new">
          Start an audit
        </a>
      )}
    </Empty>
  );
}

/** For a view whose heading comes with its data. Until then, a failure has a heading of its own. */
export function LoadedPage<Value>({
  what,
  ...loaded
}: Parameters<typeof Loaded<Value>>[0] & { what: string }) {
  const { value, error } = loaded.data;
  if (value !== undefined || error === undefined)
    return (
      <div class="stack">
        <Loaded {...loaded} />
      </div>
    );
  return (
    <Page title={`This ${what} cannot be shown`}>
      <Loaded {...loaded} />
    </Page>
  );
}
