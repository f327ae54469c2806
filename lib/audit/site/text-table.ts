/** A Map takes 16 million entries at most. Past this many, a text may be held twice. */
const MAX_REMEMBERED = 2 ** 22;

/** Holds each distinct text once, under a number. */
export class TextTable {
  readonly #texts: string[];
  readonly #ids = new Map<string, number>();

  constructor(saved: string[] = []) {
    this.#texts = saved;
  }

  save(): string[] {
    return this.#texts;
  }

  intern(text: string): number {
    let id = this.#ids.get(text);
    if (id !== undefined) return id;
    if (this.#ids.size === MAX_REMEMBERED) this.forget();
    this.#ids.set(text, (id = this.#texts.push(text) - 1));
    return id;
  }

  text(id: number): string {
    return this.#texts[id] ?? '';
  }

  /** Frees what only `intern` needs. The numbers stay good. */
  forget(): void {
    this.#ids.clear();
  }
}
