// What the text of one cell means.

export type DecimalMark = "." | ",";
export const MARKS: readonly DecimalMark[] = [".", ","];

/** How a table writes its numbers. */
export interface Notation {
  readonly mark: DecimalMark;
  /** Whether the other mark, or a space, parts thousands. */
  readonly grouping: boolean;
  /** Whether 3M is three million, and not a label. */
  readonly multiples: boolean;
}

/** A cell's value, or undefined if it is not a number. */
export type NumberReader = (cell: string) => number | undefined;

/** No number is nearly as long, and patterns that backtrack must not meet megabytes. */
const MAX_LENGTH = 1000;
const MISSING = /^(?:|[-+]?nan(?:\(\w*\))?|#?n\/?a|n\.a\.|<na>|nat|null|none|-?1\.#(?:ind|qnan)0*)$/i;
const PLACEHOLDER = /^(?:\.{1,3}|--?|[–—])$/;
const INFINITE = /^([-+]?)(?:inf(?:inity)?|∞|1\.#inf0*)$/i;
/** Stands where a number failed. */
const SHEET_ERROR = /^(?:#(?:div\/0|value|ref|num|null|spill|calc|error)!|#name\?|#{3,})$/i;
const PLAIN = {
  ".": /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i,
  ",": /^[-+]?(?:\d+(?:,\d*)?|,\d+)(?:e[-+]?\d+)?$/i,
};
/** By threes, or by twos above the first thousand as in India. */
const GROUPED = {
  ".": /^(?:[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?$/,
  ",": /^[1-9]\d{0,2}(?:[.'’\s]\d{3})+(?:,\d*)?$/,
};
const SURELY_GROUPED = /^[^., ]*$/;
const CURRENCY_CODE = `(?:${Intl.supportedValuesOf("currency").join("|")})`;
const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}|${CURRENCY_CODE}\s)`;
const CURRENCY_AFTER = String.raw`(?:\p{Sc}|(?<=\s)(?:${CURRENCY_CODE}|kr\.?|zł|Kč|Ft)|[円元])`;
/** Without its cents, TOP 10 is no amount of Tongan money. */
const CODED_AMOUNT = new RegExp(String.raw`^${CURRENCY_CODE}\s-?\d[\d.,'’]*[.,]\d+$`);
/** Digits with a sign, a currency, a multiple or a percent sign around them. */
const DRESSED = new RegExp(
  String.raw`^(?:${CURRENCY}\s*)?([-+−(]?)\s*(?:${CURRENCY}\s*)?([.,]?\d(?:[\d.,'’\s]*\d)?(?:[eE][-+−]?\d{1,4})?)\s*([kKMBT%]?)\s*(?:${CURRENCY_AFTER}\s*)?([-)]?)$`,
  "u",
);
const SIGNS = new Map([
  ["", ""],
  ["+", ""],
  ["-", "-"],
  ["−", "-"],
  ["()", "-"],
]);
const SHIFTS: Readonly<Record<string, number>> = { "": 0, "%": -2, k: 3, K: 3, M: 6, B: 9, T: 12 };
/** One run of digits with whatever people put around it: `$1,200`, `(5)`, `12%`, `3 kg`, or a `£` in the wrong encoding. */
const QUANTITY =
  /^(?:[A-Z]{1,2}\p{Sc})?[-+−(<>~'\s\p{Sc}\ufffd]*[.,]?\p{Nd}[\p{Nd}.,．'’\s]*(?:e[-+]?\d+)?(?:[^\d.,'’\s]\D*)?$/iu;
const DOTTED_DATE = /^(?:\d\d?\. ?\d\d?\. ?\d{2,4}|\d{4}\. ?\d\d?\. ?\d\d?\.?)$/;
/** A number and an exchange, as 7203.T is. */
const TICKER = /^\d+\.[A-Z]{1,3}$/;
/** As East Asian keyboards type them. */
const FULL_WIDTH = /[％＋-．０-９]/g;

export const isPlaceholder = (cell: string): boolean => PLACEHOLDER.test(cell);
export const isMissing = (cell: string): boolean => MISSING.test(cell) || isPlaceholder(cell);
/** Not a word for a missing number everywhere, but in some files. */
export const mayBeGap = (cell: string): boolean =>
  /^(?:\?+|\*+|n\.?\/?[ad]\.?|nil|err|error|missing|undefined|invalid)$/i.test(cell);

function readWord(cell: string): number | undefined {
  if (isMissing(cell)) return Number.NaN;
  const infinite = INFINITE.exec(cell);
  if (infinite) return Number(`${infinite[1]}Infinity`);
  const truth = ["false", "true"].indexOf(cell.toLowerCase());
  return truth < 0 ? undefined : truth;
}

/** Text that may be a number spelled some other way is never passed over as a label. */
export function isLabel(cell: string): boolean {
  if (PLAIN["."].test(cell)) return false;
  if (cell.length > MAX_LENGTH || DOTTED_DATE.test(cell) || TICKER.test(cell)) return true;
  return !(
    QUANTITY.test(cell) ||
    CODED_AMOUNT.test(cell) ||
    SHEET_ERROR.test(cell) ||
    readWord(cell) !== undefined
  );
}

export const isQuantity = (cell: string): boolean => !isLabel(cell) && !isMissing(cell);

export function numberReader({ mark, grouping, multiples }: Notation): NumberReader {
  const plain = PLAIN[mark];
  const withPoint = (digits: string): string => (mark === "." ? digits : digits.replace(",", "."));
  return (cell) => {
    if (plain.test(cell)) return Number(withPoint(cell));
    const dressed =
      cell.length > MAX_LENGTH
        ? null
        : DRESSED.exec(cell.replace(FULL_WIDTH, (wide) => wide.normalize("NFKC")));
    if (!dressed) return readWord(cell);
    const [, before, body, suffix, after] = dressed;
    const sign = before === "" && after === "-" ? "-" : SIGNS.get(before + after);
    if (sign === undefined || (SHIFTS[suffix] > 0 && !multiples)) return undefined;
    let [digits, exponent = "0"] = body.replace("−", "-").split(/e/i);
    if (!plain.test(digits)) {
      if (!GROUPED[mark].test(digits) || !(grouping || SURELY_GROUPED.test(digits.split(mark)[0])))
        return undefined;
      digits = digits.replace(mark === "." ? /[^\d.]/g : /[^\d,]/g, "");
    }
    // Moving the exponent rounds once, where dividing by 100 would round twice.
    return Number(`${sign}${withPoint(digits)}e${Number(exponent) + SHIFTS[suffix]}`);
  };
}

/** Reads all that can be read with a mark, as it does when the caller has named that. */
export const fullNotation = (mark: DecimalMark): Notation => ({ mark, grouping: true, multiples: true });
