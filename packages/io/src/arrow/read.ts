// An Arrow file or stream as named columns. Only the buffers of the wanted columns are read.
import { isFloat, show } from "@opfuse/core/internal";
import { CompressionType, Version } from "@uwdata/flechette";
import { asDamage, checkExpansion, damaged } from "../errors.js";
import type { Pacer } from "../pace.js";
import { readBytes, type Source } from "../source.js";
import { schemaOf, type TypedColumn } from "../table/fields.js";
import { concatenate } from "../table/parts.js";
import type { OpenTable, Part, Piece } from "../table/reader.js";
import { type ArrowArray, noEntries, readIndexed, readValues } from "./arrays.js";
import { expandLz4 } from "./lz4.js";
import { type ArrowFile, indexArrow, type RecordBatch } from "./messages.js";
import { type ArrowType, type ColumnType, columnTypeOf, TYPE } from "./types.js";

/** One column's share of a batch. */
type Share = RecordBatch["nodes"][number] & Pick<RecordBatch, "buffers" | "codec">;

/** Stands for the length of a buffer that compression would not have shortened. */
const NOT_COMPRESSED = -1;
const BYTES_PER_ROW = 8;

/** Where it is not two, as "Buffer Listing for Each Layout" of the format has it. */
const BUFFER_COUNTS: Readonly<Record<number, number>> = {
  [TYPE.Null]: 0,
  [TYPE.RunEndEncoded]: 0,
  [TYPE.Struct]: 1,
  [TYPE.FixedSizeList]: 1,
  [TYPE.Binary]: 3,
  [TYPE.LargeBinary]: 3,
  [TYPE.Utf8]: 3,
  [TYPE.LargeUtf8]: 3,
  [TYPE.ListView]: 3,
  [TYPE.LargeListView]: 3,
};

function sharesOf(batch: RecordBatch, types: readonly ArrowType[], version: number = Version.V5): Share[] {
  const { nodes, buffers, variadicCounts, codec, rows } = batch;
  let [node, buffer, variadic] = [0, 0, 0];
  function pass({ typeId, mode = 0, children }: ArrowType): Share {
    const [own, first] = [nodes[node++], buffer];
    if (typeId === TYPE.Union) buffer += 1 + mode + (version < Version.V5 ? 1 : 0);
    else buffer += BUFFER_COUNTS[typeId] ?? 2;
    if (typeId === TYPE.Utf8View || typeId === TYPE.BinaryView) buffer += variadicCounts[variadic++];
    const share = { ...own, buffers: buffers.slice(first, buffer), codec };
    for (const child of children ?? []) pass(child.type);
    return share;
  }
  const shares = types.map(pass);
  if (node !== nodes.length || buffer !== buffers.length || shares.some(({ length }) => length !== rows))
    throw damaged("a batch does not hold the columns of the schema");
  return shares;
}

/** Reads the arrays of one batch, which are held at the same time. */
function arrayReader(source: Source, pacer: Pacer): (share: Share) => Promise<ArrowArray> {
  let held = 0;
  function claim(bytes: number): void {
    held += bytes;
    checkExpansion("a batch of its rows", held, source.size, "Save it in smaller batches.");
  }
  async function readBuffer(
    { start, length }: Share["buffers"][number],
    codec: number | undefined,
  ): Promise<Uint8Array> {
    const stored = await readBytes(source, start, length);
    if (codec === undefined || length === 0) return stored;
    const [size, bytes] = [Number(new DataView(stored.buffer).getBigInt64(0, true)), stored.subarray(8)];
    if (size === NOT_COMPRESSED) return bytes;
    if (size < 0) throw damaged(`a buffer claims ${size} bytes`);
    if (size === 0) return bytes.subarray(0, 0);
    claim(size);
    if (codec === CompressionType.LZ4_FRAME) return pacer.run(expandLz4(bytes, size));
    if (codec !== CompressionType.ZSTD) throw damaged(`it is compressed by the unknown codec ${codec}`);
    const { expandZstd } = await import("../zstd.js");
    await pacer.pause();
    return expandZstd(bytes, size);
  }
  return async ({ length, nulls, buffers: [validity, ...others], codec }) => {
    // A column of nothing but nulls takes no room in the file.
    if (!validity) claim(length * BYTES_PER_ROW);
    const buffers: Uint8Array[] = [];
    for (const buffer of others) buffers.push(await readBuffer(buffer, codec));
    return {
      length,
      firstBit: 0,
      validity: validity && nulls > 0 ? await readBuffer(validity, codec) : undefined,
      buffers,
    };
  };
}

interface StoredColumn {
  readonly name: string;
  readonly stored: ArrowType;
  readonly type: ColumnType | string;
  /** By batch. Undefined for those of dictionaries that are not its own. */
  readonly shares: readonly (Share | undefined)[];
}

function columnsOf({ schema: { fields, version }, batches }: ArrowFile): StoredColumn[] {
  const types: ArrowType[] = fields.map(({ type }) => type as ArrowType);
  const records = batches.map((batch) => (batch.dictionary ? undefined : sharesOf(batch, types, version)));
  return types.map((stored, position) => {
    const entriesIn = (batch: RecordBatch): Share | undefined =>
      stored.dictionary && batch.dictionary?.id === stored.id
        ? sharesOf(batch, [stored.dictionary], version)[0]
        : undefined;
    const shares = batches.map((batch, index) => records[index]?.[position] ?? entriesIn(batch));
    return { name: fields[position].name ?? "", stored, type: columnTypeOf(stored), shares };
  });
}

function describe({ name, type, shares }: StoredColumn): TypedColumn {
  if (typeof type === "string") return { name, holds: type };
  const { kind, dtype, indices } = type;
  const widens = kind === "number" && !isFloat(dtype) && shares.some((share) => share && share.nulls > 0);
  // A null among a dictionary's entries counts only if a row refers to it.
  return widens && !indices
    ? { name, kind, dtype: "float64", widenedFrom: dtype }
    : { name, kind, dtype, unsettled: widens };
}

async function* pieces(
  source: Source,
  batches: readonly RecordBatch[],
  columns: readonly StoredColumn[],
  pacer: Pacer,
): AsyncGenerator<Piece, void> {
  const passes = columns.map((column) => {
    const type = column.type as ColumnType;
    const decode = type.decoder();
    return { ...column, type, decode, entries: noEntries(decode) };
  });
  for (const [index, { rows, dictionary }] of batches.entries()) {
    const readArray = arrayReader(source, pacer);
    const parts: Part[][] = [];
    for (const pass of passes) {
      const { name, type, decode, entries, shares } = pass;
      const share = shares[index];
      if (!share) continue;
      try {
        const array = await readArray(share);
        const isIndexed = type.indices !== undefined && !dictionary;
        const read = await pacer.run(
          isIndexed ? readIndexed(array, type.indices, entries) : readValues(array, type, decode),
        );
        if (dictionary)
          pass.entries = concatenate([dictionary.isDelta ? entries : noEntries(decode), ...read]);
        else parts.push(read);
      } catch (cause) {
        throw asDamage(`column ${show(name)}`, cause);
      }
    }
    if (!dictionary) yield { rows, columns: parts, fraction: (index + 1) / batches.length };
  }
}

export const openTable: OpenTable = async (source, options, pacer) => {
  const file = await indexArrow(source, pacer).catch((cause: unknown) => {
    throw asDamage("its metadata", cause);
  });
  const columns = columnsOf(file);
  return {
    ...schemaOf(columns.map(describe), options),
    rows: file.batches.reduce((sum, { rows, dictionary }) => sum + (dictionary ? 0 : rows), 0),
    pieces: (fields) =>
      pieces(
        source,
        file.batches,
        fields.map(({ position }) => columns[position]),
        pacer,
      ),
  };
};
