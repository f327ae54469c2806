const ALPHABET = 'abcdefghijklmnopqrstuvwxyz123456-:';
export const ROW_BITS = 6;
export const START = 1;
/** The column of bytes that end a name. Column 0, for all the rest, leads to the dead state 0. */
export const END = 63;

/**
 * The tables that recognise names byte by byte, in any case, without making a string of them. From
 * `START`, each byte leads to the state `transitions[(state << ROW_BITS) + columns[byte]]`.
 */
export class NameTrie<Value> {
  readonly columns = new Uint8Array(256);
  readonly transitions: Uint16Array;
  /** By state. */
  readonly values: (Value | undefined)[] = [undefined, undefined];

  constructor(entries: ReadonlyMap<string, Value>, endings: string) {
    for (const byte of Buffer.from(endings)) this.columns[byte] = END;
    for (let index = 0; index < ALPHABET.length; index++) {
      this.columns[ALPHABET.charCodeAt(index)] = index + 1;
      this.columns[ALPHABET.toUpperCase().charCodeAt(index)] = index + 1;
    }
    const mostStates = [...entries.keys()].join('').length + this.values.length;
    this.transitions = new Uint16Array(mostStates << ROW_BITS);
    for (const [name, value] of entries) {
      let state = START;
      for (const byte of Buffer.from(name)) {
        const cell = (state << ROW_BITS) + (this.columns[byte] ?? 0);
        state = this.transitions[cell] ||= this.values.push(undefined) - 1;
      }
      this.values[state] = value;
    }
  }
}
