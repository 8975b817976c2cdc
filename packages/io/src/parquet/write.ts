import { elementReader } from "@opfuse/core/internal";
import { ByteWriter, type ColumnSource, ParquetWriter, type SchemaElement } from "hyparquet-writer";
import type { Appender } from "../format.js";
import { type OutgoingColumn, outgoingPieces } from "../table/outgoing.js";

function elementOf({ name, values }: OutgoingColumn): SchemaElement {
  if (Array.isArray(values))
    return { name, repetition_type: "OPTIONAL", type: "BYTE_ARRAY", converted_type: "UTF8" };
  const column = { name, repetition_type: "REQUIRED" } as const;
  const { dtype } = values;
  if (dtype === "bool") return { ...column, type: "BOOLEAN" };
  if (dtype === "float32") return { ...column, type: "FLOAT" };
  if (dtype === "float64") return { ...column, type: "DOUBLE" };
  if (dtype === "float16")
    return { ...column, type: "FIXED_LEN_BYTE_ARRAY", type_length: 2, logical_type: { type: "FLOAT16" } };
  const converted = dtype.toUpperCase().replace("INT", "INT_") as SchemaElement["converted_type"];
  return { ...column, type: dtype.endsWith("64") ? "INT64" : "INT32", converted_type: converted };
}

function sourceOf({ name, values }: OutgoingColumn): ColumnSource {
  if (Array.isArray(values)) return { name, data: values };
  const { dtype, data } = values;
  const read = elementReader(data, dtype);
  const isAsStored = dtype === "float32" || dtype === "float64";
  const list = isAsStored
    ? data
    : Array.from(data.keys(), (row) => (dtype === "bool" ? data[row] !== 0 : read(row)));
  return { name, data: list as ColumnSource["data"], encoding: "PLAIN" };
}

/** Each batch is one row group, or several if it is large. */
export function createAppender(): Appender {
  const bytes = new ByteWriter();
  let writer: ParquetWriter | undefined;
  // `offset` goes on counting the file's bytes.
  function drain(): Uint8Array {
    const chunk = new Uint8Array(bytes.getBuffer());
    bytes.index = 0;
    return chunk;
  }
  return {
    *append(columns) {
      for (const piece of outgoingPieces(columns)) {
        const schema = [{ name: "root", num_children: piece.length }, ...piece.map(elementOf)];
        writer ??= new ParquetWriter({ writer: bytes, schema });
        const columnData = piece.map(sourceOf);
        writer.write({ columnData, rowGroupSize: columnData[0].data.length });
        yield drain();
      }
    },
    *finish() {
      writer?.finish();
      yield drain();
    },
  };
}
