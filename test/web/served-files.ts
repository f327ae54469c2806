import { expect } from '@jest/globals';

/** Fetches a view and all that it names, as a browser would. */
export async function expectToServeTheApp(url: string): Promise<void> {
  const view = await fetch(`${url}/projects/any/alerts`);
  const html = await view.text();
  expect([view.status, view.headers.get('Cache-Control')]).toEqual([200, 'no-store']);
  const policy = view.headers.get('Content-Security-Policy');
  expect(policy).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';/);
  expect(policy).not.toMatch(/unsafe|\*|http|data:/);

  const served = {};
  for (const [, path] of html.matchAll(/(?:src|href)="([^"]+)"/g)) {
    const zipped = await fetch(url + path);
    const plain = await fetch(url + path, { headers: { 'Accept-Encoding': 'identity' } });
    const encodings = [zipped, plain].map(({ headers }) => headers.get('Content-Encoding'));
    expect(encodings).toEqual(['gzip', null]);
    expect(zipped.headers.get('Cache-Control')).toContain('immutable');
    expect(await zipped.text()).toBe(await plain.text());
    served[path.split('.').at(-1)] = zipped.headers.get('Content-Type').split(';')[0];
  }
  expect(served).toEqual({ js: 'text/javascript', css: 'text/css', svg: 'image/svg+xml' });

  for (const path of ['/assets/gone.js', '/assets/..%2Findex.html', '/nothing']) {
    const { status, headers } = await fetch(url + path);
    expect([path, status, headers.get('Cache-Control')]).toEqual([path, 404, 'no-store']);
  }
}
