const WITH_TIME = { dateStyle: 'medium', timeStyle: 'short' } as const;

/** In the browser's locale, and its time zone unless one is given. */
export function formatTime(at: string, timeZone?: string): string {
  return new Date(at).toLocaleString(undefined, { ...WITH_TIME, timeZone });
}

export function Time({ at }: { at: string }) {
  return <time dateTime={at}>{formatTime(at)}</time>;
}
