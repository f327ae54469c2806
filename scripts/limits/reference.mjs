// Makes docs/limits.md from page.md, in which {PLACE NAME [bytes|ms]} stands for a figure of the source.
import { readFileSync } from 'node:fs';
import { definitionOf, SOURCES, valueAt } from './values.mjs';

const [PAGE, SET_ASIDE] = readFileSync(new URL('page.md', import.meta.url), 'utf8').split(
  '\n<!-- Not listed',
);
const PLACEHOLDER = /\{(\S+) ([\w.]+)(?: (bytes|ms))?\}/g;

// prettier-ignore
const UNITS = {
  bytes: [[2 ** 20, 'MiB'], [1e6, 'MB'], [1024, 'KiB'], [1000, 'kB'], [1, 'bytes']],
  ms: [[86_400_000, 'days'], [60_000, 'min'], [1000, 's'], [1, 'ms']],
};

function figure(placeholder, place, name, unit) {
  const value = valueAt(place, name);
  if (!Number.isFinite(value))
    throw new Error(`scripts/limits/page.md: ${placeholder} is no number.`);
  const [size, label] = UNITS[unit]?.find(([each]) => value % each === 0) ?? [1];
  return [(value / size).toLocaleString('en-US'), label].filter(Boolean).join(' ');
}

export function limitsReference() {
  return PAGE.replace(PLACEHOLDER, figure);
}

/** The constants that are named like limits, and that page.md neither lists nor sets aside. */
export function unlistedLimits() {
  const named = new Set(
    [...PAGE.matchAll(PLACEHOLDER)]
      .map(([, place, name]) => [place, name.split('.')[0]])
      .filter(([, name]) => /^[A-Z]/.test(name))
      .map(([place, name]) => `${definitionOf(place, name).path} ${name}`),
  );
  const limit =
    /\bconst ((?:\w+_)?(?:MAX|MOST|LONGEST|LARGEST|LIMITS?)(?:_\w+)?)\b[^=\n]*= [^;'[(/]*\b\d/g;
  const setAside = [...SET_ASIDE.matchAll(/(\S+):([A-Z]\w+)/g)];
  return SOURCES.flatMap(({ path, text }) =>
    [...text.matchAll(limit)]
      .filter(
        ([, name]) => !setAside.some(([, place, own]) => own === name && path.startsWith(place)),
      )
      .map(([, name]) => `${path} ${name}`),
  ).filter((each) => !named.has(each));
}
