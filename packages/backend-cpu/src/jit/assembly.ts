// Machine code as it is written: its bytes, its labels, the constants that follow it, and if asked its listing.
import type { Label } from "./graph.js";

const POOL_ALIGNMENT = 64;

function describe(words: readonly number[]): string {
  const hex = words.map((word) => `0x${(word >>> 0).toString(16)}`);
  const period = [1, 2, 4].find((size) => words.every((word, index) => word === words[index % size]));
  return `.long ${hex.slice(0, period).join(", ")}${period && period < words.length ? ", ..." : ""}`;
}

export class Assembly {
  readonly bytes: number[] = [];
  readonly lines: string[] | undefined;
  readonly #patches: (() => void)[] = [];
  readonly #pool = new Map<string, { readonly label: Label; readonly words: readonly number[] }>();
  readonly #pooled = new Map<readonly number[], Label>();
  #labels = 0;

  constructor(isListed: boolean) {
    this.lines = isListed ? [] : undefined;
  }

  label(name = `.L${this.#labels++}`): Label {
    return { name, at: -1 };
  }

  bind(label: Label): void {
    label.at = this.bytes.length;
    this.lines?.push(`${label.name}:`);
  }

  /** Where some constant words will be. */
  constant(words: readonly number[]): Label {
    const known = this.#pooled.get(words);
    if (known) return known;
    const key = words.join();
    const entry = this.#pool.get(key) ?? { label: this.label(`.C${this.#pool.size}`), words };
    this.#pool.set(key, entry);
    this.#pooled.set(words, entry.label);
    return entry.label;
  }

  put32(value: number, at = this.bytes.length): void {
    const { bytes } = this;
    bytes[at] = value & 255;
    bytes[at + 1] = (value >> 8) & 255;
    bytes[at + 2] = (value >> 16) & 255;
    bytes[at + 3] = value >>> 24;
  }

  /** `patch` runs when every label has its place. */
  later(patch: () => void): void {
    this.#patches.push(patch);
  }

  finish(): Uint8Array {
    const { bytes } = this;
    while (bytes.length % POOL_ALIGNMENT !== 0) bytes.push(0);
    // The longest come first, which aligns them all.
    for (const { label, words } of [...this.#pool.values()].sort((a, b) => b.words.length - a.words.length)) {
      label.at = bytes.length;
      this.lines?.push(`${label.name}: ${describe(words)}`);
      for (const word of words) this.put32(word);
    }
    for (const patch of this.#patches) patch();
    return new Uint8Array(bytes);
  }
}
