const FIRST_ROOM = 256;

/** A growing list of 32-bit integers, held outside the JavaScript heap. */
export class IntColumn {
  #values: Int32Array;
  #length: number;

  /** Copies `values`, which may lie in a larger buffer. */
  constructor(values?: Int32Array) {
    this.#length = values?.length ?? 0;
    this.#values = new Int32Array(this.#length + FIRST_ROOM);
    if (values) this.#values.set(values);
  }

  get length(): number {
    return this.#length;
  }

  push(value: number): void {
    if (this.#length === this.#values.length) {
      const larger = new Int32Array(this.#length * 2);
      larger.set(this.#values);
      this.#values = larger;
    }
    this.#values[this.#length++] = value;
  }

  get(index: number): number {
    return this.#values[index] ?? 0;
  }

  /** Good until the next `push`. */
  view(): Int32Array {
    return this.#values.subarray(0, this.#length);
  }
}

/** The same for numbers from 0 that are nearly always below 256. It takes a byte each while they are. */
export class SmallIntColumn {
  #values: Uint8Array | Uint32Array;
  #length: number;

  constructor(values?: Uint8Array | Uint32Array) {
    this.#length = values?.length ?? 0;
    const Values = values?.BYTES_PER_ELEMENT === 4 ? Uint32Array : Uint8Array;
    this.#values = new Values(this.#length + FIRST_ROOM);
    if (values) this.#values.set(values);
  }

  push(value: number): void {
    if (value > 0xff && this.#values instanceof Uint8Array)
      this.#values = new Uint32Array(this.#values);
    if (this.#length === this.#values.length) {
      const Values = this.#values instanceof Uint8Array ? Uint8Array : Uint32Array;
      const larger = new Values(this.#length * 2);
      larger.set(this.#values);
      this.#values = larger;
    }
    this.#values[this.#length++] = value;
  }

  get(index: number): number {
    return this.#values[index] ?? 0;
  }

  view(): Uint8Array | Uint32Array {
    return this.#values.subarray(0, this.#length);
  }
}
