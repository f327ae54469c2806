// Reads the figure that a placeholder of the limits page names from the source's text.
import { readdirSync, readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';

const ROOT = new URL('../../', import.meta.url);

export const SOURCES = ['lib', 'functions', 'infra'].flatMap((folder) =>
  readdirSync(new URL(folder, ROOT), { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => `${folder}/${name.replaceAll('\\', '/')}`)
    .sort()
    .map((path) => ({
      path: path.replace(/^lib\//, ''),
      text: readFileSync(new URL(path, ROOT), 'utf8'),
    })),
);

/** The one match of `pattern` in the files whose path begins with `place`. */
function findOnce(place, pattern, what) {
  const found = SOURCES.filter(({ path }) => path.startsWith(place)).flatMap(({ path, text }) =>
    [...text.matchAll(pattern)].map((match) => ({ path, code: match.at(-1) })),
  );
  if (found.length === 1) return found[0];
  throw new Error(
    `scripts/limits/page.md: ${what} is defined ${found.length} times in "${place}", not once.`,
  );
}

export function definitionOf(place, name, keywords = 'const') {
  return findOnce(place, new RegExp(`\\b${keywords} ${name}\\b[^=\\n]*=([^;]+);`, 'g'), name);
}

function evaluate({ path, code }) {
  const { text } = SOURCES.find((source) => source.path === path);
  const names = code.match(/\b[A-Z][A-Z_\d]+\b/g) ?? [];
  const valueOf = (name) =>
    evaluate(
      text.includes(`const ${name} `)
        ? definitionOf(path, name)
        : definitionOf('', name, 'export const'),
    );
  return runInNewContext(
    `(${code})`,
    Object.fromEntries(names.map((name) => [name, valueOf(name)])),
  );
}

/** The ways in which the schemas write a setting's default and its maximum. */
const BOUNDS = {
  default: /\.default\(([^)]+)\)|^between\([^,]+,[^,]+,([^,]+),/,
  max: /\.max\(([^,)]+)|^(?:whole|between)\([^,)]+,([^,)]+)|^seconds\(([^)]+)\)/,
};

/** `name` is a constant, a field of one (`PAGES.count`), or a key of a schema (`speed.default`). */
export function valueAt(place, name) {
  const [own, field] = name.split('.');
  if (/^[A-Z]/.test(own)) {
    const value = evaluate(definitionOf(place, own));
    return field === undefined ? value : value[field];
  }
  const key = new RegExp(
    `^( +)${own}: ((?:z|whole|seconds|between)\\b(?:.*\\n(?=\\1[ )]))*.*)`,
    'gm',
  );
  const { path, code } = findOnce(place, key, own);
  return evaluate({ path, code: BOUNDS[field].exec(code)?.slice(1).find(Boolean) ?? 'undefined' });
}
