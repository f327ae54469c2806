// Before each test file. The engine may ask the system's resolver only for this machine's own names.
import { createRequire } from 'node:module';
import { afterAll } from '@jest/globals';

// Not imported: jest copies a module's named exports at its first import.
const dns = createRequire(import.meta.url)('node:dns/promises');
const { lookup } = dns;
const foreign = new Set();

dns.lookup = (hostname, ...rest) => {
  if (hostname === 'localhost') return lookup(hostname, ...rest);
  foreign.add(hostname);
  return Promise.reject(Object.assign(new Error(`ENOTFOUND ${hostname}`), { code: 'ENOTFOUND' }));
};

afterAll(() => {
  dns.lookup = lookup;
  if (foreign.size === 0) return;
  throw new Error(`Inject a resolver, or turn external checks off: ${[...foreign].join(', ')}`);
});
