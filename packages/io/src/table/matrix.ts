// A table's numbers side by side, as one tensor.
import type { DType, TypedArray } from "@opfuse/core";
import { allocateArray, checkShape, HostTensor, isTensor, show, sizeOf } from "@opfuse/core/internal";
import { ReadError, warning } from "../advice.js";
import type { ReadWarning, Remedy } from "../options.js";
import { inSlices, type Work } from "../pace.js";
import { convert } from "./parts.js";
import type { Misfit, Schema } from "./reader.js";
import type { Column, Matrix } from "./table.js";

const ELEMENTS_AT_ONCE = 2 ** 15;

export const lostDigits = (name: string): ReadWarning =>
  warning(
    `whole numbers past 2^53 in column ${show(name)} have lost digits as float64. A column that fits in int64 and has no gaps keeps them when it is read by its name in a table.`,
    [],
    name,
  );

export const noNumbers = (remedies: readonly Remedy[] = []): ReadError =>
  new ReadError(
    "FORMAT",
    "it holds no numbers. Check the file, and any rows or columns that were left out.",
    remedies,
  );

export const matrixShape = (rows: number, width: number): readonly number[] =>
  checkShape("the table", width === 1 ? [rows] : [rows, width]);

function copyStrided(target: TypedArray, start: number, stride: number, source: TypedArray): void {
  for (let row = 0, at = start; row < source.length; row++, at += stride) target[at] = source[row];
}

/** The columns keep a dtype that they share, and otherwise become float64. */
export function* interleave(
  { matrix, matrixWarnings, lacksNumbers = noNumbers }: Schema,
  columns: ReadonlyMap<string, Column>,
  misfits: ReadonlyMap<string, Misfit>,
): Work<Matrix> {
  const names = matrix.map(({ name }) => name);
  if (names.length === 0) throw lacksNumbers();
  const vectors = names.map((name) => {
    const [column, misfit] = [columns.get(name), misfits.get(name)];
    if (misfit) throw new ReadError("FORMAT", misfit.problem, misfit.remedies);
    if (isTensor(column)) return column as HostTensor;
    throw new ReadError("FORMAT", `column ${show(name)} holds labels, not numbers. Pick another.`);
  });
  const [first] = vectors;
  if (vectors.length === 1) return { tensor: first, names, warnings: matrixWarnings };
  const [[rows], width] = [first.shape, vectors.length];
  const dtype: DType = vectors.every((vector) => vector.dtype === first.dtype) ? first.dtype : "float64";
  const shape = matrixShape(rows, width);
  const data = allocateArray(dtype, sizeOf(shape));
  const rounded = new Set<string>();
  const copy = (start: number, end: number): void => {
    for (const [index, vector] of vectors.entries()) {
      const slice = convert({ dtype: vector.dtype, data: vector.data.subarray(start, end) }, dtype);
      copyStrided(data, start * width + index, width, slice.data);
      if (slice.rounded) rounded.add(names[index]);
    }
  };
  yield* inSlices(rows, copy, Math.max(64, Math.floor(ELEMENTS_AT_ONCE / width)));
  const warnings = [...matrixWarnings, ...[...rounded].map(lostDigits)];
  return { tensor: new HostTensor(dtype, shape, data), names, warnings };
}
