import fc from 'fast-check';
import { withTimeLimit } from '../../lib/parse/dom/time-limit.js';

export const oneOf = (...values) => fc.constantFrom(...values);

export function joined(pieces, maxLength = 12) {
  return fc.array(oneOf(...pieces), { maxLength, size: 'max' }).map((parts) => parts.join(''));
}

const place = fc.nat(9999);
const ODD_BYTES = [
  '\0',
  '\r',
  '\n',
  '\xff',
  '\xc3',
  '\xef\xbb\xbf',
  '\xed\xa0\x80',
  '\xf0\x9f\x8d\xb5',
  '\xc2\xa0',
  '\xe2\x80\xa8',
];

const MUTATIONS = {
  insert: (bytes, at, _length, token) => [bytes.subarray(0, at), token, bytes.subarray(at)],
  replace: (bytes, at, length, token) => [
    bytes.subarray(0, at),
    token,
    bytes.subarray(at + length),
  ],
  remove: (bytes, at, length) => [bytes.subarray(0, at), bytes.subarray(at + length)],
  double: (bytes, at, length) => [bytes.subarray(0, at + length), bytes.subarray(at)],
  move: (bytes, at, length) => [
    bytes.subarray(0, at),
    bytes.subarray(at + length),
    bytes.subarray(at, at + length),
  ],
  flip: (bytes, at, length) => [
    bytes.map((byte, index) => (index === at ? byte ^ (1 << (length % 8)) : byte)),
  ],
  cut: (bytes, at) => [bytes.subarray(0, at)],
};

/** Valid files as bytes, each damaged in a few places. `tokens` mean something in their grammar. */
export function mutated(files, tokens) {
  const token = oneOf(...tokens, ...ODD_BYTES).map((text) => Buffer.from(text, 'latin1'));
  const mutation = fc.tuple(oneOf(...Object.keys(MUTATIONS)), place, fc.nat(24), token);
  return fc
    .tuple(files, fc.array(mutation, { minLength: 1, maxLength: 5 }))
    .map(([file, mutations]) =>
      mutations.reduce(
        (bytes, [name, at, ...rest]) =>
          Buffer.concat(MUTATIONS[name](bytes, at % (bytes.length + 1), ...rest)),
        Buffer.from(file),
      ),
    );
}

/** A place in a valid file, and tokens to repeat there: what makes a parser quadratic, or overflows its stack. */
export function pumps(files, tokens) {
  return fc.record({
    file: files,
    at: place,
    unit: joined([...tokens, 'a', '1', ' '], 3).filter(Boolean),
  });
}

export function pumped({ file, at, unit }, length = 250_000) {
  const split = at % (file.length + 1);
  return file.slice(0, split) + unit.repeat(length / unit.length) + file.slice(split);
}

/** Linear work on a pumped file takes a hundredth of this. Jest cannot stop code that never yields. */
export function ends(task) {
  return withTimeLimit(20_000, task);
}

export const cutPoints = fc.array(place, { maxLength: 8 });

export function inChunks(bytes, points) {
  const cuts = [0, ...points.map((at) => at % (bytes.length + 1)).sort((a, b) => a - b)];
  return cuts
    .map((start, at) => bytes.subarray(start, cuts[at + 1]))
    .filter(({ length }) => length > 0);
}
