import { getEventListeners } from 'node:events';
import { expect, test } from '@jest/globals';
import { unwatchAbort, watchAbort } from '../../lib/fetch/abort-watch.js';

test('a signal calls those who still watch it, and has no listener once they have left', () => {
  const controller = new AbortController();
  const { signal } = controller;
  const called = [];
  const callbacks = ['a', 'b', 'c'].map((name) => {
    const callback = () => {
      called.push(name);
      unwatchAbort(signal, callback);
    };
    return callback;
  });
  watchAbort(signal, callbacks[0]);
  unwatchAbort(signal, callbacks[0]);
  expect(getEventListeners(signal, 'abort')).toEqual([]);

  for (const callback of callbacks) watchAbort(signal, callback);
  unwatchAbort(signal, callbacks[1]);
  controller.abort();
  expect(called).toEqual(['a', 'c']);
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});
