import { useRef, useState } from 'preact/hooks';

export interface Action<Given extends unknown[] = []> {
  /** Does nothing while it is busy, so a double click sends one request. */
  run: (...given: Given) => void;
  isBusy: boolean;
  error: Error | undefined;
}

export function useAction<Given extends unknown[]>(
  act: (...given: Given) => Promise<unknown>,
): Action<Given> {
  const isRunning = useRef(false);
  const [state, setState] = useState<{ isBusy: boolean; error?: Error }>({ isBusy: false });
  const run = (...given: Given) => {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    void act(...given)
      .then(
        () => setState({ isBusy: false }),
        (error: unknown) => setState({ isBusy: false, error: error as Error }),
      )
      .finally(() => (isRunning.current = false));
  };
  return { run, isBusy: state.isBusy, error: state.error };
}
