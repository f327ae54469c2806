/** A growing list of 32-bit integers, held outside the JavaScript heap. */
export class IntColumn {
  #values = new Int32Array(256);
  #length = 0;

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
  #values: Uint8Array | Uint32Array = new Uint8Array(256);
  #length = 0;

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
}
