// The messages of an Arrow file or stream. flechette reads only whole files, so they are found here, and their bodies left in place.
import { OpfuseError } from "@opfuse/core";
import { Endianness, type Schema, tableFromIPC } from "@uwdata/flechette";
import { damaged } from "../errors.js";
import type { Pacer } from "../pace.js";
import { readBytes, type Source } from "../source.js";
import {
  BLOCK_BYTES,
  DICTIONARY,
  FIELD,
  FlatTable,
  FOOTER,
  footerDistance,
  LEAD_BYTES,
  MAGIC,
  MESSAGE,
  RECORD,
  SCHEMA,
  TAIL_BYTES,
} from "./flatbuffer.js";
import { TYPE } from "./types.js";

/** Some rows of all columns, or some entries of one dictionary. */
export interface RecordBatch {
  readonly rows: number;
  /** One for each array, nested ones included, depth first. */
  readonly nodes: readonly { readonly length: number; readonly nulls: number }[];
  /** By their place in the file. */
  readonly buffers: readonly { readonly start: number; readonly length: number }[];
  /** How many buffers of text each array of views has. */
  readonly variadicCounts: readonly number[];
  readonly codec: number | undefined;
  readonly dictionary?: { readonly id: number; readonly isDelta: boolean };
}

interface Message {
  readonly root: FlatTable;
  readonly bodyStart: number;
  readonly end: number;
}

const CONTINUATION = -1;
const MAX_DEPTH = 64;
const UNION_TYPE_IDS = 1;
const [SCHEMA_MESSAGE, DICTIONARY_MESSAGE, RECORD_MESSAGE] = [1, 2, 3];

const spell = (bytes: Uint8Array): string => String.fromCharCode(...bytes);

/** Or, at the mark that ends a stream, the offset after that. */
async function readMessage(source: Source, at: number): Promise<Message | number> {
  const lead = new Int32Array((await readBytes(source, at, source.size - at >= 8 ? 8 : 4)).buffer);
  // Before version 0.15, the length came first.
  const [start, length] = lead[0] === CONTINUATION ? [at + 8, lead[1]] : [at + 4, lead[0]];
  if (length === 0) return start;
  if (!(length > 0)) throw damaged(`no message starts at byte ${at}`);
  const root = FlatTable.root(await readBytes(source, start, length));
  const bodyStart = start + length;
  const end = bodyStart + root.long(MESSAGE.bodyLength);
  if (end < bodyStart || end > source.size)
    throw damaged(`the message at byte ${at} does not fit in the file`);
  return { root, bodyStart, end };
}

function batchOf(message: Message | number): RecordBatch {
  if (typeof message === "number") throw damaged("its footer lists a batch that is not there");
  const { root, bodyStart, end } = message;
  const [kind, header] = [root.byte(MESSAGE.kind), root.table(MESSAGE.header)];
  const record = kind === DICTIONARY_MESSAGE ? header?.table(DICTIONARY.record) : header;
  if (!header || !record || (kind !== DICTIONARY_MESSAGE && kind !== RECORD_MESSAGE))
    throw damaged("a message holds neither rows nor a dictionary");
  const pairs = (slot: number) =>
    record.items(slot, 16).map((at) => [record.longAt(at), record.longAt(at + 8)]);
  const rows = record.long(RECORD.length);
  const buffers = pairs(RECORD.buffers).map(([offset, length]) => ({ start: bodyStart + offset, length }));
  if (
    rows < 0 ||
    buffers.some(({ start, length }) => start < bodyStart || length < 0 || start + length > end)
  )
    throw damaged("a buffer lies outside its batch");
  return {
    rows,
    nodes: pairs(RECORD.nodes).map(([length, nulls]) => ({ length, nulls })),
    buffers,
    variadicCounts: record.items(RECORD.variadicCounts, 8).map((at) => record.longAt(at)),
    codec: record.table(RECORD.compression)?.byte(0),
    dictionary:
      record === header
        ? undefined
        : { id: header.long(DICTIONARY.id), isDelta: header.byte(DICTIONARY.isDelta) !== 0 },
  };
}

/** flechette trusts the lengths in a schema, and a damaged one would take all of the heap. */
function checkSchema(schema: FlatTable | undefined): void {
  if (!schema) throw damaged("it has no schema");
  // Equal strings may be stored once.
  let allowance = 16 * schema.view.byteLength;
  function spend(bytes: number, depth = 0): void {
    allowance -= 16 + bytes;
    if (allowance < 0 || depth > MAX_DEPTH) throw damaged("its schema goes round in circles");
  }
  function checkLevel(table: FlatTable, fields: number, metadata: number, depth: number): void {
    for (const pair of table.tables(metadata)) spend(pair.length(0, 1) + pair.length(1, 1));
    for (const field of table.tables(fields)) {
      spend(field.length(FIELD.name, 1), depth);
      if (field.byte(FIELD.typeId) === TYPE.Union)
        spend(field.table(FIELD.type)?.length(UNION_TYPE_IDS, 4) ?? 0);
      checkLevel(field, FIELD.children, FIELD.metadata, depth + 1);
    }
  }
  checkLevel(schema, SCHEMA.fields, SCHEMA.metadata, 0);
}

export interface ArrowFile {
  readonly schema: Schema;
  /** In the order in which they apply. */
  readonly batches: readonly RecordBatch[];
}

async function indexFile(source: Source, lead: Uint8Array, pacer: Pacer): Promise<ArrowFile> {
  const tail = await readBytes(source, Math.max(source.size - TAIL_BYTES, 0), TAIL_BYTES);
  const distance = footerDistance(tail);
  if (spell(tail.subarray(4)) !== MAGIC || LEAD_BYTES + distance > source.size)
    throw damaged("it does not end as Arrow does");
  const bytes = await readBytes(source, source.size - distance - LEAD_BYTES, LEAD_BYTES + distance);
  const footer = FlatTable.root(bytes.subarray(LEAD_BYTES));
  const batches: RecordBatch[] = [];
  for (const slot of [FOOTER.dictionaries, FOOTER.records]) {
    let end = 0;
    for (const block of footer.items(slot, BLOCK_BYTES)) {
      const at = footer.longAt(block);
      if (at < end) throw damaged("its batches overlap");
      const message = await readMessage(source, at);
      batches.push(batchOf(message));
      end = (message as Message).end;
      await pacer.pause();
    }
  }
  // For flechette, the footer becomes that of a file with no rows.
  bytes.set(lead);
  for (const slot of [FOOTER.dictionaries, FOOTER.records, FOOTER.metadata]) footer.clear(slot);
  checkSchema(footer.table(FOOTER.schema));
  return { schema: tableFromIPC(bytes).schema, batches };
}

async function indexStream(source: Source, pacer: Pacer): Promise<ArrowFile> {
  const first = await readMessage(source, 0);
  if (typeof first === "number" || first.root.byte(MESSAGE.kind) !== SCHEMA_MESSAGE)
    throw damaged("it does not begin as Arrow does");
  checkSchema(first.root.table(MESSAGE.header));
  const { schema } = tableFromIPC(await readBytes(source, 0, first.end));
  const batches: RecordBatch[] = [];
  for (let at = first.end; at < source.size; ) {
    const message = await readMessage(source, at);
    if (typeof message === "number") {
      if (message < source.size) throw damaged(`it goes on after the end of its stream, at byte ${message}`);
      break;
    }
    batches.push(batchOf(message));
    at = message.end;
    await pacer.pause();
  }
  return { schema, batches };
}

export async function indexArrow(source: Source, pacer: Pacer): Promise<ArrowFile> {
  const lead = await readBytes(source, 0, LEAD_BYTES);
  if (spell(lead).startsWith("FEA1"))
    throw new OpfuseError(
      "UNSUPPORTED",
      "it is Feather version 1. Save it as version 2, which is Arrow IPC.",
    );
  const file = await (spell(lead).startsWith(MAGIC)
    ? indexFile(source, lead, pacer)
    : indexStream(source, pacer));
  if (file.schema.endianness === Endianness.Big)
    throw new OpfuseError("UNSUPPORTED", "it is big-endian. Save it again on a little-endian machine.");
  return file;
}
