// Arrow's file format, a batch at a time. flechette writes only whole files, so each batch is cut out of one.
import {
  Batch,
  bool,
  Column,
  columnFromArray,
  type DataType,
  float,
  int,
  tableFromColumns,
  tableToIPC,
  utf8,
} from "@uwdata/flechette";
import type { Appender } from "../format.js";
import { type OutgoingColumn, outgoingPieces } from "../table/outgoing.js";
import { BLOCK_BYTES, FlatTable, FOOTER, footerDistance } from "./flatbuffer.js";

/** Where a batch lies in a file. */
interface Block {
  readonly start: number;
  readonly metadataLength: number;
  readonly bodyLength: number;
}

const END_OF_STREAM = Uint8Array.of(0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0);
const NOTHING = new Uint8Array(0);

function batchOf(type: DataType, values: ArrayBufferView & { length: number }): Batch<unknown> {
  const fields = {
    type,
    length: values.length,
    nullCount: 0,
    validity: NOTHING,
    values,
    offsets: Int32Array.of(0),
  };
  return new Batch(fields as ConstructorParameters<typeof Batch>[0]);
}

function columnOf({ values }: OutgoingColumn): Column<unknown> {
  const built = (list: unknown[], type: DataType) =>
    new Column(list.length > 0 ? [...columnFromArray(list, type).data] : [batchOf(type, NOTHING)]);
  if (Array.isArray(values)) return built(values, utf8());
  const { dtype, data } = values;
  if (dtype === "bool") return built(Array.from(data as Uint8Array, Boolean), bool());
  const bits = (8 * data.BYTES_PER_ELEMENT) as 8 | 16 | 32 | 64;
  const type = dtype.startsWith("float")
    ? float(Math.log2(bits / 16) as 0 | 1 | 2)
    : int(bits, dtype.startsWith("int"));
  return new Column([batchOf(type, data)]);
}

function encodeFile(columns: [string, Column<unknown>][]): { bytes: Uint8Array; footer: Uint8Array } {
  const bytes = tableToIPC(tableFromColumns(columns), { format: "file" }) as Uint8Array;
  return { bytes, footer: bytes.subarray(bytes.length - footerDistance(bytes)) };
}

export function createAppender(): Appender {
  const blocks: Block[] = [];
  let types: [string, DataType][] = [];
  let written = 0;
  return {
    *append(columns) {
      for (const piece of outgoingPieces(columns)) {
        const named = piece.map((column): [string, Column<unknown>] => [column.name, columnOf(column)]);
        types = named.map(([name, { type }]) => [name, type]);
        const { bytes, footer } = encodeFile(named);
        const root = FlatTable.root(footer);
        const [at] = root.items(FOOTER.records, BLOCK_BYTES);
        const [start, metadataLength, bodyLength] = [
          root.longAt(at),
          root.view.getInt32(at + 8, true),
          root.longAt(at + 16),
        ];
        // The first batch brings the magic and the schema along.
        const chunk = bytes.subarray(written === 0 ? 0 : start, start + metadataLength + bodyLength);
        blocks.push({ start: written || start, metadataLength, bodyLength });
        written += chunk.length;
        yield chunk;
      }
    },
    // The footer of a file with as many empty batches needs only their true places.
    *finish() {
      const { footer } = encodeFile(
        types.map(([name, type]) => [
          name,
          new Column(new Array(blocks.length).fill(batchOf(type, NOTHING))),
        ]),
      );
      const root = FlatTable.root(footer);
      for (const [index, at] of root.items(FOOTER.records, BLOCK_BYTES).entries()) {
        root.view.setBigInt64(at, BigInt(blocks[index].start), true);
        root.view.setInt32(at + 8, blocks[index].metadataLength, true);
        root.view.setBigInt64(at + 16, BigInt(blocks[index].bodyLength), true);
      }
      yield* [END_OF_STREAM, footer];
    },
  };
}
