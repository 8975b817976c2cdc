// LZ4 frames, in which a block may repeat bytes of the blocks before it. The decoders made for Parquet take only lone blocks.
import { allocateArray } from "@opfuse/core/internal";
import { dataViewOf } from "../bytes.js";
import { damaged } from "../errors.js";
import type { Work } from "../pace.js";

const MAGIC = 0x184d2204;
const [HAS_BLOCK_CHECKSUMS, HAS_CONTENT_SIZE] = [0x10, 0x08];
const IS_STORED = 2 ** 31;
const MIN_MATCH = 4;
/** Up to here, a loop is faster than a call. */
const SHORT_COPY = 128;
const WORD = 4;
const STRIDE = 2 * WORD;

const broken = (): Error => damaged("its LZ4 data is broken");

/** Copies at least two words, so that the usual lengths take no branch. What it writes past `length` is written over later. */
function copyWords(target: DataView, to: number, source: DataView, from: number, length: number): void {
  for (let index = 0; index === 0 || index < length; index += STRIDE) {
    target.setInt32(to + index, source.getInt32(from + index, true), true);
    target.setInt32(to + index + WORD, source.getInt32(from + index + WORD, true), true);
  }
}

/** A match that overlaps itself repeats its bytes, so each copy can be twice as long as the last. */
function repeat(output: Uint8Array, from: number, start: number, end: number): void {
  for (let to = start; to < end; to += to - from)
    output.copyWithin(to, from, from + Math.min(to - from, end - to));
}

/** Gives the offset in `output` that it has reached. */
function expandBlock(block: Uint8Array, output: Uint8Array, start: number): number {
  const [source, target] = [dataViewOf(block), dataViewOf(output)];
  const [blockEnd, outputEnd] = [block.length, output.length];
  let to = start;
  for (let at = 0; ; ) {
    const token = block[at++];
    let length = token >> 4;
    for (let more = length === 15; more; more = block[at++] === 255) length += block[at];
    const slack = Math.min(blockEnd - at, outputEnd - to) - length;
    if (!(slack >= 0)) throw broken();
    if (length <= SHORT_COPY && slack >= STRIDE) copyWords(target, to, source, at, length);
    else output.set(block.subarray(at, at + length), to);
    at += length;
    to += length;
    if (at === blockEnd) return to;

    const distance = block[at++] | (block[at++] << 8);
    length = (token & 15) + MIN_MATCH;
    for (let more = (token & 15) === 15; more; more = block[at++] === 255) length += block[at];
    if (!(distance > 0 && distance <= to && to + length <= outputEnd)) throw broken();
    if (length > SHORT_COPY) repeat(output, to - distance, to, to + length);
    else if (distance >= WORD && to + length + STRIDE <= outputEnd)
      copyWords(target, to, target, to - distance, length);
    else for (let index = to; index < to + length; index++) output[index] = output[index - distance];
    to += length;
  }
}

export function* expandLz4(frame: Uint8Array, length: number): Work<Uint8Array> {
  const view = dataViewOf(frame);
  if (view.getUint32(0, true) !== MAGIC) throw broken();
  const flags = frame[4];
  const output = allocateArray("uint8", length);
  let to = 0;
  for (let at = flags & HAS_CONTENT_SIZE ? 15 : 7; view.getUint32(at, true) !== 0; ) {
    const header = view.getUint32(at, true);
    const block = frame.subarray(at + 4, at + 4 + (header % IS_STORED));
    if (header >= IS_STORED) output.set(block, to);
    to = header >= IS_STORED ? to + block.length : expandBlock(block, output, to);
    at += 4 + block.length + (flags & HAS_BLOCK_CHECKSUMS ? 4 : 0);
    yield;
  }
  if (to !== length) throw broken();
  return output;
}
