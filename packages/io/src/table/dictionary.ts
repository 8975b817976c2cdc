// A column's labels, kept as bytes, so that a row whose label is known makes no string.
import { OpfuseError } from "@opfuse/core";
import { allocateArray } from "@opfuse/core/internal";
import { dataViewOf, UTF8 } from "../bytes.js";
import { withRoom } from "./allocate.js";

/** The code of a missing label. */
export const NULL_CODE = 0;
/** What a Map can hold, and about a gigabyte of strings. */
export const MAX_LABELS = 2 ** 24;
const MAX_BYTES = 2 ** 30;
const MAX_LABEL_BYTES = 2 ** 24;
const NO_TREND = 0;
const STRETCH_BYTES = 2 ** 16;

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

const wordsFor = (bytes: number): number => (bytes + 3) >> 2;

export class Dictionary {
  readonly spelling: Spelling;
  /** Codes count up from `NULL_CODE`, in order of arrival. */
  size = 1;
  /** Each label starts at a word, and is padded with zeros, so that it is compared and hashed four bytes at a time. */
  #words: Int32Array = new Int32Array(64);
  /** In bytes. A code starts at the first word after the end of the one before. */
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
    const code = this.size;
    const length = end - start;
    const first = this.#reserve(length);
    const hash = this.#draft(bytes, start, length, first);
    if (this.#trend !== NO_TREND) {
      const step = code === 1 ? this.#trend : this.#compare(first, length, code - 1);
      if (step === 0) return code - 1;
      if (code <= 2) this.#trend = step;
      if (step === this.#trend) return this.#keep(first, length);
      this.#trend = NO_TREND;
    }
    const slots = this.#slots;
    let slot = 2 * (hash >>> this.#shift);
    for (; slots[slot + 1] !== NULL_CODE; slot = (slot + 2) & (slots.length - 1))
      if (slots[slot] === hash && this.#compare(first, length, slots[slot + 1]) === 0) return slots[slot + 1];
    slots[slot] = hash;
    slots[slot + 1] = code;
    if (3 * ++this.#hashed > slots.length) this.#spread();
    return this.#keep(first, length);
  }

  /** `codeOf` for each of the ticks that lie end to end. Most are the same as the one before, or later than all before. */
  codesOfTicks(bytes: Uint8Array, codes: Int32Array): void {
    const [view, width] = [dataViewOf(bytes), bytes.length / codes.length];
    for (let row = 0, at = 0, low = 0, high = 0; row < codes.length; row++, at += width) {
      const [lastLow, lastHigh] = [low, high];
      low = view.getUint32(at, true);
      high = view.getUint32(at + width - 4, true);
      const step = high - lastHigh || low - lastLow;
      if (row > 0 && step === 0) codes[row] = codes[row - 1];
      else if (row > 0 && step * this.#trend > 0) {
        const first = this.#reserve(width);
        this.#words[first] = low;
        this.#words[first + (width >> 3)] = high;
        codes[row] = this.#keep(first, width);
      } else codes[row] = this.codeOf(bytes, at, at + width);
    }
  }

  label(code: number): string | null {
    if (code === NULL_CODE) return null;
    const start = 4 * wordsFor(this.#ends[code - 1]);
    const end = this.#ends[code];
    const { spell, spellAscii } = this.spelling;
    // Labels are mostly asked for in order, and a call to the decoder costs more than a label does.
    const isInOrder = code === this.#asked + 1;
    this.#asked = code;
    if (spellAscii && isInOrder && (start < this.#stretch.start || start >= this.#stretch.end)) {
      const bytes = this.#bytes(
        start,
        Math.max(Math.min(start + STRETCH_BYTES, this.#ends[this.size - 1]), start),
      );
      const text = UTF8.decode(bytes);
      const isAscii = text.length === bytes.length && !text.includes("\ufffd");
      this.#stretch = { start, end: start + bytes.length, text: isAscii ? text : undefined };
    }
    const stretch = this.#stretch;
    if (!spellAscii || stretch.text === undefined || start < stretch.start || end > stretch.end)
      return spell(this.#bytes(start, end));
    return spellAscii(stretch.text.slice(start - stretch.start, end - stretch.start));
  }

  /** The integers of a spelling with `ticks`, from code 1 on. */
  ticks(): Int32Array | BigInt64Array {
    return this.spelling.ticks?.width === 4 ? this.#words : new BigInt64Array(this.#words.buffer);
  }

  #bytes(start: number, end: number): Uint8Array {
    return new Uint8Array(this.#words.buffer, start, end - start);
  }

  /** Makes room for one more label, and gives its first word. */
  #reserve(length: number): number {
    const first = wordsFor(this.#ends[this.size - 1]);
    const end = first + wordsFor(length);
    if (length > MAX_LABEL_BYTES || end > MAX_BYTES / 4) throw tooManyLabels();
    if (end > this.#words.length) this.#words = withRoom("int32", this.#words, end);
    return first;
  }

  /** Writes a label where the next would go, and gives its hash. */
  #draft(bytes: Uint8Array, start: number, length: number, first: number): number {
    const end = first + wordsFor(length);
    const words = this.#words;
    let hash = this.#seed ^ length;
    for (let to = first, at = start, left = length; to < end; to++, at += 4, left -= 4) {
      let word = bytes[at];
      if (left > 1) word |= bytes[at + 1] << 8;
      if (left > 2) word |= bytes[at + 2] << 16;
      if (left > 3) word |= bytes[at + 3] << 24;
      words[to] = word;
      hash = Math.imul(hash ^ word, 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    return Math.imul(hash, 0x85ebca6b);
  }

  /** 1 if the draft comes after a code's label, and -1 if before. Text has its weightiest byte first, and integers last. */
  #compare(first: number, length: number, code: number): number {
    const words = this.#words;
    const from = wordsFor(this.#ends[code - 1]);
    const longer = length - (this.#ends[code] - 4 * from);
    if (longer !== 0) return longer > 0 ? 1 : -1;
    const count = wordsFor(length);
    const isText = this.spelling.ticks === undefined;
    for (let step = 0; step < count; step++) {
      const at = isText ? step : count - 1 - step;
      const a = words[first + at];
      const b = words[from + at];
      if (a === b) continue;
      // The lowest byte in which they differ comes first in memory.
      const mask = isText ? 0xff << ((31 - Math.clz32((a ^ b) & -(a ^ b))) & 24) : -1;
      return (a & mask) >>> 0 > (b & mask) >>> 0 ? 1 : -1;
    }
    return 0;
  }

  #keep(first: number, length: number): number {
    if (this.size === this.#ends.length) this.#ends = withRoom("int32", this.#ends, this.size + 1);
    this.#ends[this.size] = 4 * first + length;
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
