import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that lives outside Preact, read again whenever the window gets `event`. */
export function useEventValue<Value>(event: string, read: () => Value): Value {
  const [, setValue] = useState(read);
  useLayoutEffect(() => {
    const update = () => setValue(read());
    update();
    addEventListener(event, update);
    return () => removeEventListener(event, update);
  }, [event, read]);
  return read();
}
