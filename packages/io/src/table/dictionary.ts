// A column's labels, kept as bytes, so that a row whose label is known makes no string.
import { OpfuseError } from "@opfuse/core";
import { allocateArray } from "@opfuse/core/internal";

/** The code of a missing label. */
export const NULL_CODE = 0;
/** What a Map can hold, and about a gigabyte of strings. */
export const MAX_LABELS = 2 ** 24;
const MAX_BYTES = 2 ** 30;
const MAX_LABEL_BYTES = 2 ** 24;
const NO_TREND = 0;
const STRETCH_BYTES = 2 ** 16;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export const tooManyLabels = (): OpfuseError =>
  new OpfuseError(
    "LIMIT",
    `a column's labels pass the limit of ${MAX_LABELS} different ones, ${MAX_LABEL_BYTES} bytes in one or ${MAX_BYTES} in all. Choose other columns.`,
  );

/** How bytes become a label. */
export interface Spelling {
  spell(bytes: Uint8Array): string | null;
  /** The same for bytes that are ASCII, which are decoded many at a time. */
  spellAscii?(text: string): string | null;
  /** Present if the bytes are integers that count time, which sort without being spelled. */
  readonly ticks?: { readonly width: number; readonly isDate: boolean };
}

export class Dictionary {
  readonly spelling: Spelling;
  /** Codes count up from `NULL_CODE`, in order of arrival. */
  size = 1;
  #bytes: Uint8Array = new Uint8Array(256);
  /** A code's bytes start where those of the one before end. */
  #ends: Int32Array = new Int32Array(64);
  /** Pairs of a hash and a code, placed by the hash's top bits, so that growing moves them in order. */
  #slots: Int32Array = new Int32Array(2 * 64);
  #shift = 32 - 6;
  #hashed = 0;
  /** 1 or -1, by the order of all labels so far. */
  #trend = 1;
  /** The last bytes that were decoded at once, with their text if they are ASCII. */
  #stretch: { start: number; end: number; text?: string } = { start: 0, end: 0 };
  #asked = NULL_CODE;
  /** So that no file can be made of labels that collide. It has no bearing on the codes. */
  readonly #seed = (Math.random() * 2 ** 32) | 0;

  constructor(spelling: Spelling) {
    this.spelling = spelling;
  }

  /** While labels only rise or only fall, as timestamps do, they need no hash. One of those that comes back later gets a second code. */
  codeOf(bytes: Uint8Array, start: number, end: number): number {
    if (end - start > MAX_LABEL_BYTES) throw tooManyLabels();
    if (this.#trend !== NO_TREND) {
      const newest = this.size - 1;
      const step = newest === NULL_CODE ? this.#trend : this.#compare(bytes, start, end, newest);
      if (step === 0) return newest;
      if (newest <= 1) this.#trend = step;
      if (step === this.#trend) return this.#append(bytes, start, end);
      this.#trend = NO_TREND;
    }
    let hash = this.#seed;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
    hash = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1);
    const slots = this.#slots;
    let slot = 2 * (hash >>> this.#shift);
    for (; slots[slot + 1] !== NULL_CODE; slot = (slot + 2) & (slots.length - 1))
      if (slots[slot] === hash && this.#holds(slots[slot + 1], bytes, start, end)) return slots[slot + 1];
    const code = this.#append(bytes, start, end);
    slots[slot] = hash;
    slots[slot + 1] = code;
    if (3 * ++this.#hashed > slots.length) this.#spread();
    return code;
  }

  label(code: number): string | null {
    if (code === NULL_CODE) return null;
    const [start, end] = [this.#ends[code - 1], this.#ends[code]];
    const { spell, spellAscii } = this.spelling;
    // Labels are mostly asked for in order, and a call to the decoder costs more than a label does.
    const isInOrder = code === this.#asked + 1;
    this.#asked = code;
    if (spellAscii && isInOrder && (start < this.#stretch.start || start >= this.#stretch.end)) {
      const bytes = this.#bytes.subarray(start, Math.min(start + STRETCH_BYTES, this.#ends[this.size - 1]));
      const text = decoder.decode(bytes);
      const isAscii = text.length === bytes.length && !text.includes("\ufffd");
      this.#stretch = { start, end: start + bytes.length, text: isAscii ? text : undefined };
    }
    const stretch = this.#stretch;
    if (!spellAscii || stretch.text === undefined || start < stretch.start || end > stretch.end)
      return spell(this.#bytes.subarray(start, end));
    return spellAscii(stretch.text.slice(start - stretch.start, end - stretch.start));
  }

  /** The integers of a spelling with `ticks`, from code 1 on. */
  ticks(): Int32Array | BigInt64Array {
    return new (this.spelling.ticks?.width === 4 ? Int32Array : BigInt64Array)(
      this.#bytes.buffer as ArrayBuffer,
    );
  }

  /** 1 if the bytes come after a code's, and -1 if before. Integers have their highest byte last. */
  #compare(bytes: Uint8Array, start: number, end: number, code: number): number {
    const known = this.#bytes;
    const from = this.#ends[code - 1];
    const length = end - start;
    if (length !== this.#ends[code] - from) return length > this.#ends[code] - from ? 1 : -1;
    const step = this.spelling.ticks ? -1 : 1;
    for (let at = step > 0 ? 0 : length - 1; at >= 0 && at < length; at += step)
      if (bytes[start + at] !== known[from + at]) return bytes[start + at] > known[from + at] ? 1 : -1;
    return 0;
  }

  #holds(code: number, bytes: Uint8Array, start: number, end: number): boolean {
    const known = this.#bytes;
    let from = this.#ends[code - 1];
    if (this.#ends[code] - from !== end - start) return false;
    for (let at = start; at < end; at++) if (known[from++] !== bytes[at]) return false;
    return true;
  }

  #append(bytes: Uint8Array, start: number, end: number): number {
    let to = this.#ends[this.size - 1];
    const needed = to + end - start;
    if (needed > MAX_BYTES) throw tooManyLabels();
    if (needed > this.#bytes.length) {
      const larger = allocateArray("uint8", 2 ** Math.ceil(Math.log2(needed)));
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    if (this.size === this.#ends.length) {
      const larger = allocateArray("int32", 2 * this.size);
      larger.set(this.#ends);
      this.#ends = larger;
    }
    const known = this.#bytes;
    for (let at = start; at < end; at++) known[to++] = bytes[at];
    this.#ends[this.size] = to;
    return this.size++;
  }

  #spread(): void {
    const old = this.#slots;
    const slots = allocateArray("int32", 2 * old.length);
    const shift = --this.#shift;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === NULL_CODE) continue;
      let slot = 2 * (old[from] >>> shift);
      while (slots[slot + 1] !== NULL_CODE) slot = (slot + 2) & (slots.length - 1);
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.#slots = slots;
  }
}
