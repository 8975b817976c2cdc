// Keeps a cursor supplied with whole lines of a file.
import { allocateArray } from "@opfuse/core/internal";
import { TooWide } from "../errors.js";
import type { FileOptions } from "../options.js";
import { type Pacer, readAhead } from "../pace.js";
import { readBytes, type Source } from "../source.js";
import { CR, Cursor, isBreak, isWhiteSpace, LF, lineError } from "./cursor.js";

const CHUNK_BYTES = 2 ** 19;
const MAX_ROW_BYTES = 2 ** 27;
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/** Where the line that ends at `end` starts, not counting blank ones. */
function lineBefore(bytes: Uint8Array, end: number): number {
  let at = end;
  while (at > 0 && isWhiteSpace(bytes[at - 1])) at--;
  while (at > 0 && !isBreak(bytes[at - 1])) at--;
  return at;
}

async function* utf8Chunks(source: Source, encoding: string | undefined): AsyncGenerator<Uint8Array, void> {
  const decoder = new TextDecoder(encoding);
  for (let at = 0; at < source.size; at += CHUNK_BYTES) {
    const bytes = await readBytes(source, at, Math.min(CHUNK_BYTES, source.size - at));
    if (decoder.encoding !== "utf-8")
      yield new TextEncoder().encode(decoder.decode(bytes, { stream: at + CHUNK_BYTES < source.size }));
    else
      yield at === 0 && BYTE_ORDER_MARK.every((byte, index) => bytes[index] === byte)
        ? bytes.subarray(3)
        : bytes;
  }
}

export class Feed {
  readonly cursor = new Cursor();
  readonly #chunks: AsyncGenerator<Uint8Array, void>;
  readonly #chunkCount: number;
  readonly #footerLines: number;
  readonly #pacer: Pacer;
  #chunksRead = 0;
  /** The cursor's bytes go on past its end, with a part of a line and those that may be the footer. */
  #filled = 0;
  #isExhausted = false;

  constructor(source: Source, { encoding, skipFooter = 0 }: FileOptions, pacer: Pacer) {
    this.#chunks = readAhead(utf8Chunks(source, encoding));
    this.#chunkCount = Math.ceil(source.size / CHUNK_BYTES);
    this.#footerLines = skipFooter;
    this.#pacer = pacer;
  }

  get fraction(): number {
    return this.#isExhausted ? 1 : (this.#chunksRead - 1) / this.#chunkCount;
  }

  /** Whether a line lies ahead of the cursor, after reading on if need be. */
  async hasLine(): Promise<boolean> {
    await this.#pacer.pause();
    while (this.cursor.at >= this.cursor.end && !this.#isExhausted) await this.#readOn();
    return this.cursor.at < this.cursor.end;
  }

  async skipTo(line: number): Promise<void> {
    const { cursor } = this;
    while (cursor.line < line && (await this.hasLine()))
      while (cursor.line < line && cursor.at < cursor.end) cursor.passLine();
  }

  /** Uses up the rest of the file. Blank lines do not count. */
  async countLines(): Promise<number> {
    let count = 0;
    while (await this.hasLine()) while (this.cursor.at < this.cursor.end) if (this.cursor.passLine()) count++;
    return count;
  }

  /** Answers a fault in the quotes of the row that starts at `at`, by making ready to try it again with more bytes. */
  async retry(at: number, line: number): Promise<void> {
    const { fault } = this.cursor;
    if (fault === "stray" || this.#isExhausted) {
      const problem = fault === "stray" ? "text follows a closing quote" : "a quote is never closed";
      throw lineError(line, `${problem}. Close each quote, and double any inside a cell.`);
    }
    this.cursor.rewind(at, line);
    await this.#readOn();
  }

  async close(): Promise<void> {
    await this.#chunks.return();
  }

  /** At least doubles what lies ahead, so that trying a long row again and again takes linear time. */
  async #readOn(): Promise<void> {
    const { cursor } = this;
    const kept = cursor.bytes.subarray(cursor.at, this.#filled);
    const chunks = [kept];
    let [length, end] = [kept.length, 0];
    // A last line without a break is whole only once the file is known to end.
    while (
      !this.#isExhausted &&
      (end === 0 || length < 2 * kept.length || this.#chunksRead === this.#chunkCount)
    ) {
      if (length > MAX_ROW_BYTES && (end === 0 || kept.length > MAX_ROW_BYTES)) {
        throw new TooWide(
          `the row on line ${cursor.line} is longer than ${MAX_ROW_BYTES} bytes. Close its quotes, split it, or use .npy.`,
        );
      }
      const { done, value: chunk = Uint8Array.of(LF) } = await this.#chunks.next();
      this.#isExhausted = done === true;
      this.#chunksRead++;
      // A last CR may be half of a line break.
      let last = chunk.length - (chunk.at(-1) === CR ? 2 : 1);
      while (last >= 0 && !isBreak(chunk[last])) last--;
      if (last >= 0) end = length + last + 1;
      chunks.push(chunk);
      length += chunk.length;
      await this.#pacer.pause();
    }
    const bytes =
      length < cursor.bytes.length ? cursor.bytes : allocateArray("uint8", length + CHUNK_BYTES / 8);
    let at = 0;
    for (const chunk of chunks) {
      bytes.set(chunk, at);
      at += chunk.length;
      await this.#pacer.pause();
    }
    for (let lines = 0; lines < this.#footerLines && end > 0; lines++) end = lineBefore(bytes, end);
    [cursor.bytes, cursor.at, cursor.end, this.#filled] = [bytes, 0, end, length];
  }
}
