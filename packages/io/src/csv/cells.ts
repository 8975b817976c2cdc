// What the text of one cell means.

export type DecimalMark = "." | ",";

/** A cell's value, or undefined if it is not a number. */
export type NumberReader = (cell: string) => number | undefined;

const MISSING = /^(?:|[-+]?nan|#?n\/?a|null|none)$/i;
const INFINITE = /^([-+]?)inf(?:inity)?$/i;
const PLAIN = {
  ".": /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i,
  ",": /^[-+]?(?:\d+(?:,\d*)?|,\d+)(?:e[-+]?\d+)?$/i,
};
const GROUPED = {
  ".": /^[-+]?[1-9]\d{0,2}(?:[,'’\s]\d{3})+(?:\.\d*)?$/,
  ",": /^[-+]?[1-9]\d{0,2}(?:[.'’\s]\d{3})+(?:,\d*)?$/,
};
/** One run of digits with whatever people put around it: `$1,200`, `(5)`, `12%`, `3 kg`. */
const QUANTITY = /^[-+−(<>~'\s\p{Sc}]*[.,]?\d[\d.,'’\s]*(?:e[-+]?\d+)?(?:[^\d.,'’\s]\D*)?$/iu;
const DOTTED_DATE = /^(?:\d\d?\.\d\d?\.\d{2,4}|\d{4}\.\d\d?\.\d\d?)$/;

export const isMissing = (cell: string): boolean => MISSING.test(cell);

/** Text that may be a number spelled some other way is never passed over as a label. */
export const isLabel = (cell: string): boolean =>
  DOTTED_DATE.test(cell) || !(QUANTITY.test(cell) || readWord(cell) !== undefined);

/** `1,5` and `0,125` can only have a decimal comma. `1,234` may have a thousands separator. */
export const provesDecimalComma = (cell: string): boolean =>
  cell.includes(",") && PLAIN[","].test(cell) && !GROUPED["."].test(cell);

function readWord(cell: string): number | undefined {
  if (isMissing(cell)) return Number.NaN;
  const infinite = INFINITE.exec(cell);
  if (infinite) return Number(`${infinite[1]}Infinity`);
  const truth = ["false", "true"].indexOf(cell.toLowerCase());
  return truth < 0 ? undefined : truth;
}

export function numberReader(mark: DecimalMark, grouping: boolean): NumberReader {
  const plain = PLAIN[mark];
  const read: NumberReader = (cell) => {
    if (plain.test(cell)) return Number(mark === "." ? cell : cell.replace(",", "."));
    if (cell.startsWith("−")) return read(`-${cell.slice(1)}`);
    if (!grouping || !GROUPED[mark].test(cell)) return readWord(cell);
    const [whole, fraction = ""] = cell.split(mark);
    return Number(`${whole.replace(/[^-\d]/g, "")}.${fraction}`);
  };
  return read;
}
