// One column of one row group, a page at a time, so that no row group has to fit in memory.
import crc32 from "crc-32";
import type { ColumnMetaData, CompressionCodec, PageHeader, SchemaElement } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { decompressPage } from "hyparquet/src/datapage.js";
import {
  type Compressors,
  decompressBrotli,
  decompressGzip,
  decompressLz4,
  decompressLz4Raw,
} from "hyparquet-compressors";
import { damaged } from "../errors.js";
import { readBytes, type Source } from "../source.js";
import type { Allocate } from "../table/allocate.js";
import { GAP, pick } from "../table/parts.js";
import type { Part } from "../table/reader.js";
import type { Decode } from "../table/values.js";
import { expandZstd } from "../zstd.js";
import { type Claim, isOneRun, PageCursor, readCells, readRuns, splitByLength } from "./encodings.js";

/**
 * Each is held to the length that was claimed. hyparquet has Snappy built in. The one in WebAssembly detaches a buffer as
 * its memory grows, after which V8 runs every loop over typed arrays in the process more slowly.
 */
const CODECS: Compressors = {
  GZIP: decompressGzip,
  BROTLI: decompressBrotli,
  LZ4: decompressLz4,
  LZ4_RAW: decompressLz4Raw,
  ZSTD: expandZstd,
};

/** A header does not state its length. It is short, unless its statistics hold long values. */
const [USUAL_HEADER_BYTES, MAX_HEADER_BYTES] = [2 ** 12, 2 ** 24];
const READ_AHEAD_BYTES = 2 ** 18;
/** A row's value, and its places in the lists that lead to it. */
const BYTES_PER_ROW = 16;

export interface ColumnPass {
  readonly element: SchemaElement;
  readonly decode: Decode;
  readonly claim: Claim;
  readonly allocate: Allocate | undefined;
}

async function* storedPages(
  source: Source,
  chunk: ColumnMetaData,
): AsyncGenerator<[PageHeader, Uint8Array], void> {
  // Some writers put 0 for an offset that does not apply.
  const offsets = [chunk.dictionary_page_offset, chunk.data_page_offset]
    .map(Number)
    .filter((each) => each > 0);
  let at = Math.min(...offsets);
  const end = at + Number(chunk.total_compressed_size);
  if (!(end <= source.size)) throw damaged("a column lies outside the file");
  let ahead: Uint8Array = new Uint8Array(0);
  async function peek(length: number): Promise<Uint8Array> {
    if (ahead.length < Math.min(length, end - at))
      ahead = await readBytes(source, at, Math.min(length + READ_AHEAD_BYTES, end - at));
    return ahead.subarray(0, length);
  }
  function pass(length: number): void {
    at += length;
    ahead = ahead.subarray(length);
  }
  async function readHeader(limit: number): Promise<PageHeader> {
    const cursor = new PageCursor(await peek(limit));
    const header = parquetHeader(cursor);
    pass(cursor.offset);
    return header;
  }
  while (at < end) {
    const header = await readHeader(USUAL_HEADER_BYTES).catch(() => readHeader(MAX_HEADER_BYTES));
    const length = checkCount(header.compressed_page_size, end - at);
    const bytes = await peek(length);
    if (header.crc !== undefined && header.crc !== crc32.buf(bytes))
      throw damaged(`the page at byte ${at} does not match its checksum`);
    pass(length);
    yield [header, bytes];
  }
}

function checkCount(count: number | undefined, most = 2 ** 31): number {
  if (Number.isInteger(count) && count !== undefined && count >= 0 && count <= most) return count;
  throw damaged(`a page claims a size of ${count}, where at most ${most} can be`);
}

/** The levels that say which rows have a value, if the column can lack any, and the values. */
function splitPage(
  header: PageHeader,
  stored: Uint8Array,
  codec: CompressionCodec,
  isOptional: boolean,
): [levels: Uint8Array | undefined, values: Uint8Array] {
  const { uncompressed_page_size: size, data_page_header_v2: second } = header;
  const expand = (bytes: Uint8Array, length: number): Uint8Array =>
    length === 0 ? bytes.subarray(0, 0) : decompressPage(bytes, length, codec, CODECS);
  if (!second) return isOptional ? splitByLength(expand(stored, size)) : [undefined, expand(stored, size)];
  const start = checkCount(second.repetition_levels_byte_length, size);
  const end = start + checkCount(second.definition_levels_byte_length, size - start);
  const values = stored.subarray(end);
  return [
    isOptional ? stored.subarray(start, end) : undefined,
    second.is_compressed ? expand(values, size - end) : values,
  ];
}

/** Turns levels into each row's place among the values, and counts those. */
function numberValues(levels: Int32Array): number {
  let count = 0;
  for (let row = 0; row < levels.length; row++) levels[row] = levels[row] === 0 ? GAP : count++;
  return count;
}

/** Never gives more than the rows that the chunk claims. */
export async function* readPages(
  source: Source,
  chunk: ColumnMetaData,
  { element, decode, claim, allocate }: ColumnPass,
): AsyncGenerator<Part, void> {
  let left = Number(chunk.num_values);
  let entries: Part | undefined;
  for await (const [header, stored] of storedPages(source, chunk)) {
    const isDictionary = header.type === "DICTIONARY_PAGE";
    const page = isDictionary
      ? header.dictionary_page_header
      : (header.data_page_header_v2 ?? header.data_page_header);
    if (!page) throw damaged("a page is of no known kind");
    const rows = checkCount(page.num_values, isDictionary ? undefined : left);
    claim(checkCount(header.uncompressed_page_size) + rows * BYTES_PER_ROW);
    const [levels, bytes] = splitPage(
      header,
      stored,
      chunk.codec,
      !isDictionary && element.repetition_type !== "REQUIRED",
    );
    if (isDictionary) {
      entries = decode(readCells(bytes, rows, "PLAIN", element, claim));
      continue;
    }
    if (levels && header.data_page_header?.definition_level_encoding === "BIT_PACKED")
      throw damaged("its nulls are in the BIT_PACKED encoding of 2013, which cannot be read");
    const places = levels && !isOneRun(levels, 1, rows) ? readRuns(levels, 1, rows) : undefined;
    const count = places ? numberValues(places) : rows;
    const forValues = count < rows ? undefined : allocate;
    let values: Part;
    if (count === 0 || !page.encoding?.endsWith("_DICTIONARY"))
      values = decode(readCells(bytes, count, page.encoding, element, claim), forValues);
    else if (entries) values = pick(entries, readRuns(bytes.subarray(1), bytes[0], count), forValues);
    else throw damaged("a page refers to a dictionary that is not there");
    left -= rows;
    yield places && count < rows ? pick(values, places, allocate) : values;
  }
}
