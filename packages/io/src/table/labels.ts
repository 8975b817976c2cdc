// Puts a column's labels in order, which numbers its groups.
import { allocateArray, show } from "@opfuse/core/internal";
import { warning } from "../advice.js";
import type { FileOptions, ReadWarning } from "../options.js";
import { inSlices, type Work } from "../pace.js";
import { DateReader, type FieldOrder, fieldOrders } from "./dates.js";
import { type Dictionary, MAX_LABELS, NULL_CODE, tooManyLabels } from "./dictionary.js";
import type { StoredField } from "./reader.js";
import { isSorted, type Precedes, sorted } from "./sort.js";

type Label = string | null;

export interface Groups {
  /** By code. */
  readonly ids: Int32Array;
  readonly count: number;
  readonly hasNull: boolean;
  readonly isDate: boolean;
  /** Present if the order hangs on telling day from month. */
  readonly doubt?: ReadWarning;
  readonly warnings: readonly ReadWarning[];
  /** Spells ticks when first asked, since most who read millions of timestamps never look at one. */
  labels(): readonly Label[];
}

type Order = Pick<Groups, "isDate" | "doubt" | "warnings"> & { readonly codes: Int32Array };

const PROBES = 32;
const SLICE = 2 ** 11;
/** No custom puts the month first between dots. */
const DOTTED = /^\d\d?\.\s?\d\d?\./;

/** What has no key comes last, and ties go by their text. */
function byKey(
  keys: Float64Array,
  texts: readonly string[],
  finer: (code: number) => number = () => 0,
): Precedes {
  return (a, b) => {
    if (keys[a] !== keys[b]) return keys[a] < keys[b];
    const difference = finer(a) - finer(b);
    return difference === 0 ? texts[a] < texts[b] : difference < 0;
  };
}

function* readDates(texts: readonly string[], codes: Int32Array, order: FieldOrder) {
  const reader = new DateReader(order);
  const keys = allocateArray("float64", texts.length);
  let [strays, stray] = [0, ""];
  const read = (start: number, end: number): void => {
    for (let at = start; at < end; at++) {
      const seconds = reader.seconds(texts[codes[at]]);
      keys[codes[at]] = Number.isNaN(seconds) ? Number.POSITIVE_INFINITY : seconds;
      if (Number.isNaN(seconds) && strays++ === 0) stray = texts[codes[at]];
    }
  };
  yield* inSlices(codes.length, read, SLICE);
  const precedes = byKey(keys, texts, (code) => reader.fractionOf(texts[code]));
  return { reader, strays, stray, precedes };
}

function mostlyDates(texts: readonly string[], codes: Int32Array): boolean {
  const count = Math.min(PROBES, codes.length);
  const readers = fieldOrders(undefined).map((order) => new DateReader(order));
  const probes = Array.from(
    { length: count },
    (_, at) => texts[codes[Math.floor((at * codes.length) / count)]],
  );
  return (
    2 * probes.filter((text) => readers.some((reader) => !Number.isNaN(reader.seconds(text)))).length > count
  );
}

/** Reads the dates in the order of fields that suits most of them. If several do, they must agree. */
function* orderDates(
  texts: readonly string[],
  given: Int32Array,
  name: string,
  dayFirst?: boolean,
): Work<Order> {
  const isDotted = DOTTED.test(texts[given[0]]);
  const readings = [];
  for (const order of isDotted && dayFirst === undefined
    ? (["dmy", "mdy"] as const)
    : fieldOrders(dayFirst)) {
    readings.push(yield* readDates(texts, given, order));
    if (!readings[0].reader.dependsOnOrder) break;
  }
  const [best, ...others] = readings.sort((a, b) => a.strays - b.strays);
  const codes = yield* sorted(given, best.precedes);
  const warnings = [];
  if (best.strays > 0)
    warnings.push(
      warning(
        `${show(best.stray)} in column ${show(name)} is not a date like the rest, and sorts after them.`,
        [],
        name,
      ),
    );
  const isDate = best.reader.hasDays;
  for (const { strays, precedes } of isDotted || dayFirst !== undefined ? [] : others) {
    if (strays > best.strays || (yield* isSorted(codes, precedes))) continue;
    const doubt = warning(
      `day and month cannot be told apart in column ${show(name)}, as in ${show(texts[codes[codes.length >> 1]])}, and the order of its dates depends on that.`,
      [
        { options: { dayFirst: true }, when: "if the day comes first" },
        { options: { dayFirst: false }, when: "if the month comes before the day" },
      ],
      name,
    );
    return { codes, isDate, doubt, warnings: [...warnings, doubt] };
  }
  return { codes, isDate, warnings };
}

function* orderTexts(
  texts: readonly string[],
  codes: Int32Array,
  field: StoredField,
  options: FileOptions,
): Work<Order> {
  if (mostlyDates(texts, codes)) return yield* orderDates(texts, codes, field.name, options.dayFirst);
  let precedes: Precedes = (a, b) => texts[a] < texts[b];
  if (field.numerals) {
    const keys = allocateArray("float64", texts.length);
    yield* inSlices(codes.length, (start, end) => {
      for (const code of codes.subarray(start, end))
        keys[code] = /^[-+]?[\d.]+$/.test(texts[code]) ? Number(texts[code]) || 0 : Number.POSITIVE_INFINITY;
    });
    precedes = byKey(keys, texts);
  }
  return { codes: yield* sorted(codes, precedes), isDate: false, warnings: [] };
}

/** `labelOf` takes codes below `size`, and gives undefined for one that no row has. Equal labels become one group. */
export function* groupTexts(
  size: number,
  labelOf: (code: number) => Label | undefined,
  field: StoredField,
  options: FileOptions,
): Work<Groups> {
  if (size > MAX_LABELS + 1) throw tooManyLabels();
  const texts = new Array<string>(size);
  const present = allocateArray("int32", size);
  const nulls: number[] = [];
  let count = 0;
  const spell = (start: number, end: number): void => {
    for (let code = start; code < end; code++) {
      const label = labelOf(code);
      if (label === null) nulls.push(code);
      else if (label !== undefined) {
        texts[code] = label;
        present[count++] = code;
      }
    }
  };
  yield* inSlices(size, spell, SLICE);
  const { codes, ...order } = yield* orderTexts(texts, present.subarray(0, count), field, options);
  const ids = allocateArray("int32", size);
  const labels = new Array<Label>(count);
  let id = -1;
  yield* inSlices(count, (start, end) => {
    for (let at = start; at < end; at++) {
      if (id < 0 || texts[codes[at]] !== labels[id]) labels[++id] = texts[codes[at]];
      ids[codes[at]] = id;
    }
  });
  labels.length = id + 1;
  for (const code of nulls) ids[code] = labels.length;
  if (nulls.length > 0) labels.push(null);
  return { ...order, ids, count: labels.length, hasNull: nulls.length > 0, labels: () => labels };
}

function* groupTicks(dictionary: Dictionary, used: Uint8Array, isDate: boolean): Work<Groups> {
  const ticks = dictionary.ticks();
  const present = allocateArray("int32", dictionary.size);
  let count = 0;
  for (let code = NULL_CODE + 1; code < dictionary.size; code++) if (used[code]) present[count++] = code;
  const codes = yield* sorted(present.subarray(0, count), (a, b) => ticks[a - 1] < ticks[b - 1]);
  const ids = allocateArray("int32", dictionary.size);
  for (let id = 0; id < count; id++) ids[codes[id]] = id;
  const hasNull = used[NULL_CODE] === 1;
  if (hasNull) ids[NULL_CODE] = count++;
  let spelled: Label[] | undefined;
  const labels = (): Label[] => {
    if (count > MAX_LABELS) throw tooManyLabels();
    spelled ??= Array.from({ length: count }, (_, id) => dictionary.label(codes[id] ?? NULL_CODE));
    return spelled;
  };
  return { ids, count, hasNull, isDate, warnings: [], labels };
}

/** The groups of the codes that are marked as used. A column with no rows has no dictionary. */
export function groupCodes(
  dictionary: Dictionary | undefined,
  used: Uint8Array,
  field: StoredField,
  options: FileOptions,
): Work<Groups> {
  if (dictionary?.spelling.ticks) return groupTicks(dictionary, used, dictionary.spelling.ticks.isDate);
  return groupTexts(
    dictionary?.size ?? 0,
    (code) => (used[code] ? dictionary?.label(code) : undefined),
    field,
    options,
  );
}
