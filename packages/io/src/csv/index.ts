import { aBoolean, anInteger, aText, MAX_ELEMENTS, type OptionRule, oneOf } from "@opfuse/core/internal";
import { type Format, UNNAMED } from "../format.js";
import { readCsv } from "./read.js";
import { encodeCsv } from "./write.js";

const aCount = anInteger(0, MAX_ELEMENTS);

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

export const csv: Format = {
  options: {
    encoding: anEncoding,
    delimiter: {
      expected: "one character, not a quote or a line break",
      accepts: (value) => typeof value === "string" && /^[^"\r\n\ufeff]$/.test(value),
    },
    decimal: oneOf([".", ","]),
    skipRows: aCount,
    skipFooter: aCount,
    header: aBoolean,
    sortBy: aText,
    dayFirst: aBoolean,
    labels: aCount,
    columns: {
      expected: "a list of names, or of positions from 0",
      accepts: (value) =>
        Array.isArray(value) &&
        value.length > 0 &&
        value.every((item) => typeof item === "string" || aCount.accepts(item)),
    },
  },
  holdsSeveral: true,
  open(source, { name, ...options }) {
    const columns = name === undefined ? options.columns : [name];
    return new Map([[name ?? UNNAMED, () => readCsv(source, { ...options, columns })]]);
  },
  encode: encodeCsv,
};
