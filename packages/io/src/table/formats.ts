// The formats of tables. The code of each is loaded when it is first used.
import { aBoolean, type OptionRule, oneOf } from "@opfuse/core/internal";
import { type Appender, appendOnce, type EncodeOptions, type Format, UNNAMED } from "../format.js";
import { aCount, TABLE_OPTIONS } from "./fields.js";
import type { OpenTable } from "./reader.js";

const anEncoding: OptionRule = {
  expected: 'an encoding such as "utf-16" or "windows-1252"',
  accepts(label) {
    try {
      return Boolean(new TextDecoder(label as string));
    } catch {
      return false;
    }
  },
};

const aDelimiter: OptionRule = {
  expected: "one character, not a quote or a line break",
  accepts: (value) => typeof value === "string" && /^[^"\r\n\ufeff]$/.test(value),
};

function tableFormat(
  reading: () => Promise<{ openTable: OpenTable }>,
  writing: () => Promise<{ createAppender(options: EncodeOptions): Appender }>,
): Format {
  const openTable: OpenTable = async (...args) => (await reading()).openTable(...args);
  const appender = async (options: EncodeOptions) => (await writing()).createAppender(options);
  const loading = () => import("./load.js");
  return {
    options: TABLE_OPTIONS,
    holdsSeveral: true,
    openTable,
    open: async (source, options) => (await loading()).readColumns(openTable, source, options),
    openOne: (source, options) =>
      new Map([
        [options.name ?? UNNAMED, async () => (await loading()).readMatrix(openTable, source, options)],
      ]),
    appender,
    encode: (tensors, options) => appendOnce(appender(options), tensors),
  };
}

export const parquet = tableFormat(
  () => import("../parquet/read.js"),
  () => import("../parquet/write.js"),
);

export const arrow = tableFormat(
  () => import("../arrow/read.js"),
  () => import("../arrow/write.js"),
);

const readingCsv = () => import("../csv/read.js");

export const csv: Format = {
  ...tableFormat(readingCsv, () => import("../csv/write.js")),
  options: {
    encoding: anEncoding,
    delimiter: aDelimiter,
    decimal: oneOf([".", ","]),
    skipRows: aCount,
    skipFooter: aCount,
    header: aBoolean,
    labels: aCount,
    missing: {
      expected: "a list of strings",
      accepts: (value) => Array.isArray(value) && value.every((item) => typeof item === "string"),
    },
    ...TABLE_OPTIONS,
  },
  openOne: undefined,
  open(source, { name, ...options }) {
    const columns = name === undefined ? options.columns : [name];
    return new Map([
      [name ?? UNNAMED, async () => (await readingCsv()).readCsv(source, { ...options, columns })],
    ]);
  },
};
