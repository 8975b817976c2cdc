// Arrow's types, as Schema.fbs of the format numbers them.
import type { DType } from "@opfuse/core";
import { type TickUnit, ticks } from "../table/ticks.js";
import { decimals, numbers, text, type ValueType } from "../table/values.js";

/** Stated here so that `fromArrow` loads no library. Both libraries give a dictionary the number -1. */
export const TYPE = {
  Dictionary: -1,
  Null: 1,
  Int: 2,
  Float: 3,
  Binary: 4,
  Utf8: 5,
  Bool: 6,
  Decimal: 7,
  Date: 8,
  Time: 9,
  Timestamp: 10,
  Interval: 11,
  Struct: 13,
  Union: 14,
  FixedSizeBinary: 15,
  FixedSizeList: 16,
  Duration: 18,
  LargeBinary: 19,
  LargeUtf8: 20,
  RunEndEncoded: 22,
  BinaryView: 23,
  Utf8View: 24,
  ListView: 25,
  LargeListView: 26,
} as const;

/** What the types of flechette and of apache-arrow have between them. */
export interface ArrowType {
  readonly typeId: number;
  readonly bitWidth?: number;
  readonly signed?: boolean;
  readonly isSigned?: boolean;
  readonly precision?: number;
  readonly scale?: number;
  readonly unit?: number;
  readonly timezone?: string | null;
  /** Of a union: 1 if it is dense. */
  readonly mode?: number;
  readonly id?: number;
  readonly dictionary?: ArrowType;
  readonly indices?: ArrowType;
  readonly children?: readonly { readonly type: ArrowType }[] | null;
}

/** Where a column's values lie: so many bytes each, or in one of the format's other layouts. */
export type Storage = number | "nothing" | "bits" | "int32 offsets" | "int64 offsets" | "views";

export interface ColumnType extends ValueType {
  readonly storage: Storage;
  /** Present if the rows are positions in a dictionary, whose entries the rest describes. */
  readonly indices?: DType;
}

const UNITS: readonly TickUnit[] = ["s", "ms", "us", "ns"];

const integerOf = ({ signed, isSigned, bitWidth }: ArrowType): DType =>
  `${(signed ?? isSigned) ? "" : "u"}int${bitWidth}` as DType;

/** Or else, in words, what the column holds. */
export function columnTypeOf(type: ArrowType): ColumnType | string {
  const { bitWidth = 0, precision = 0, scale = 0, unit = 0 } = type;
  const stored = (storage: Storage, values: ValueType): ColumnType => ({ ...values, storage });
  switch (type.typeId) {
    case TYPE.Dictionary: {
      const entries = columnTypeOf(type.dictionary as ArrowType);
      return typeof entries === "string"
        ? entries
        : { ...entries, indices: integerOf(type.indices as ArrowType) };
    }
    case TYPE.Null:
      return stored("nothing", numbers("float64"));
    case TYPE.Bool:
      return stored("bits", numbers("bool"));
    case TYPE.Int:
      return stored(bitWidth / 8, numbers(integerOf(type)));
    case TYPE.Float:
      return stored(2 << precision, numbers(`float${16 << precision}` as DType));
    case TYPE.Decimal:
      return stored(bitWidth / 8, decimals(scale, "little"));
    case TYPE.Duration:
      return stored(8, numbers("int64"));
    case TYPE.Date:
      return unit === 0 ? stored(4, ticks(4, "days", "local")) : stored(8, ticks(8, "ms", "local"));
    case TYPE.Time:
      return stored(bitWidth / 8, ticks(bitWidth / 8, UNITS[unit], "time of day"));
    case TYPE.Timestamp:
      return stored(8, ticks(8, UNITS[unit], type.timezone ? "utc" : "local"));
    case TYPE.Utf8:
      return stored("int32 offsets", text());
    case TYPE.LargeUtf8:
      return stored("int64 offsets", text());
    case TYPE.Utf8View:
      return stored("views", text());
    case TYPE.Interval:
      return "intervals";
    case TYPE.RunEndEncoded:
      return "run-end encoded values";
    case TYPE.Binary:
    case TYPE.LargeBinary:
    case TYPE.BinaryView:
    case TYPE.FixedSizeBinary:
      return "raw bytes";
    default:
      return "nested values";
  }
}
