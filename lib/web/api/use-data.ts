import { useEffect, useState } from 'preact/hooks';
import { ApiError } from './client.js';

export interface Data<Value> {
  /** Undefined until the first answer. */
  value: Value | undefined;
  error: Error | undefined;
  isLoading: boolean;
  /** Loads again, and shows the present value meanwhile. */
  reload: () => void;
}

interface Options<Value> {
  /** Milliseconds until the next load, or null for none. */
  again?: (value: Value) => number | null;
  /** Shows the old value while that of new inputs loads, as a table does while it is filtered. */
  keep?: boolean;
}

const AFTER_A_FAILED_POLL_MS = 5000;

/** Loads whenever `inputs` change, which are compared as JSON. A late answer is dropped. */
export function useData<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  inputs: unknown[],
  { again, keep = false }: Options<Value> = {},
): Data<Value> {
  const of = JSON.stringify(inputs);
  const [round, setRound] = useState(0);
  const [got, setGot] = useState<{ of?: string; round?: number; value?: Value; error?: Error }>({});

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let timer: number | undefined;
    let isPolling = false;
    const attempt = async () => {
      let delay: number | null;
      try {
        const value = await load(signal);
        if (signal.aborted) return;
        setGot({ of, round, value });
        delay = again?.(value) ?? null;
      } catch (error) {
        if (signal.aborted) return;
        setGot((old) => ({ ...(old.of === of && old), of, round, error: error as Error }));
        const isGone = error instanceof ApiError && error.code === 'not-found';
        delay = isPolling && !isGone ? AFTER_A_FAILED_POLL_MS : null;
      }
      isPolling = delay !== null;
      if (delay !== null) timer = window.setTimeout(() => void attempt(), delay);
    };
    void attempt();
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, [of, round]);

  const isCurrent = got.of === of;
  return {
    value: isCurrent || keep ? got.value : undefined,
    error: isCurrent ? got.error : undefined,
    isLoading: !isCurrent || got.round !== round,
    reload: () => setRound((count) => count + 1),
  };
}
