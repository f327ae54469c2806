import type { ComponentChildren } from 'preact';
import { navigate, useLocation, withQuery } from '../router.js';
import { Button } from './button.js';

/** The API pages forward only, so the way back is remembered: each cursor's predecessor. */
const cursorBefore = new Map<string, string | undefined>();

/** The cursor in the address. Drop it when a filter changes: `withQuery({ …, cursor: null })`. */
export function useCursor(name = 'cursor'): string | undefined {
  return useLocation().query.get(name) ?? undefined;
}

interface PagerProps {
  nextCursor: string | null;
  /** The address's parameter, where a view has two lists. */
  name?: string;
  /** Such as a total. */
  children?: ComponentChildren;
}

export function Pager({ nextCursor, name = 'cursor', children }: PagerProps) {
  const cursor = useCursor(name);
  const hasPages = cursor !== undefined || nextCursor !== null;
  if (!hasPages && !children) return null;
  const go = (to: string | undefined) => navigate(withQuery({ [name]: to }));
  const next = () => {
    if (nextCursor === null || nextCursor === cursor) return;
    cursorBefore.set(nextCursor, cursor);
    go(nextCursor);
  };
  return (
    <div class="pager">
      <p role="status">{children}</p>
      {hasPages && (
        <>
          <Button
            small
            busy={cursor === undefined}
            onClick={() => go(cursorBefore.get(cursor ?? ''))}
          >
            {cursor === undefined || cursorBefore.has(cursor) ? 'Previous' : 'First page'}
          </Button>
          <Button small busy={nextCursor === null} onClick={next}>
            Next
          </Button>
        </>
      )}
    </div>
  );
}
