// Columns on their way into a file.
import { type HostTensor, OpfuseError } from "@opfuse/core";
import { allocateArray, isTensor, show } from "@opfuse/core/internal";
import { uniqueNames } from "./fields.js";
import { type Numbers, rowsPerPiece } from "./reader.js";
import type { LabelColumn, NamedColumns } from "./table.js";

/** Columns that lie side by side in one tensor, or one of labels. */
export type Stripe = { readonly name: string; readonly width: number } & (
  | { readonly tensor: HostTensor }
  | { labelAt(row: number): string | null }
);

export function stripesOf(columns: NamedColumns): { rows: number; stripes: Stripe[] } {
  const heights: number[] = [];
  const stripes = columns.map(([name, column]): Stripe => {
    if (Array.isArray(column)) {
      heights.push(column.length);
      return { name, width: 1, labelAt: (row) => column[row] };
    }
    if (!isTensor(column)) {
      const { ids, labels } = column as LabelColumn;
      const { data } = ids;
      heights.push(data.length);
      return { name, width: 1, labelAt: (row) => labels[data[row]] ?? null };
    }
    const { shape } = column;
    if (shape.length > 2) {
      throw new OpfuseError(
        "SHAPE",
        `a table has two axes, and ${show(name)} has shape ${show(shape)}. Reshape it, or write .npy.`,
      );
    }
    heights.push(shape[0] ?? 1);
    return { name, width: shape[1] ?? 1, tensor: column as HostTensor };
  });
  if (heights.some((height) => height !== heights[0]))
    throw new OpfuseError(
      "SHAPE",
      `tensors of ${heights.join(", ")} rows do not make one table. Write .npz.`,
    );
  return { rows: heights[0], stripes };
}

export const columnNames = (stripes: readonly Stripe[]): string[] =>
  stripes.flatMap(({ name, width }) =>
    width === 1 ? [name] : Array.from({ length: width }, (_, at) => `${name}_${at}`),
  );

export interface OutgoingColumn {
  readonly name: string;
  readonly values: Numbers | (string | null)[];
}

function sliceColumns(stripes: readonly Stripe[], start: number, end: number): OutgoingColumn[] {
  const names = uniqueNames(columnNames(stripes));
  if (names.length === 0) throw new OpfuseError("SHAPE", "a table needs a column. Write .npy.");
  const columns = stripes.flatMap((stripe): OutgoingColumn["values"][] => {
    if ("labelAt" in stripe)
      return [Array.from({ length: end - start }, (_, row) => stripe.labelAt(start + row))];
    const { name, width, tensor } = stripe;
    const { dtype, data } = tensor;
    if (dtype === "bfloat16")
      throw new OpfuseError(
        "DTYPE",
        `${show(name)} is bfloat16, which this format lacks. Cast it to float32, or write .safetensors.`,
      );
    if (width === 1) return [{ dtype, data: data.subarray(start, end) }];
    return Array.from({ length: width }, (_, column) => {
      const values = allocateArray(dtype, end - start);
      for (let row = start; row < end; row++) values[row - start] = data[row * width + column];
      return { dtype, data: values };
    });
  });
  return columns.map((values, index) => ({ name: names[index], values }));
}

/** For the formats that store columns apart. A table with no rows is one piece. */
export function* outgoingPieces(columns: NamedColumns): Generator<OutgoingColumn[]> {
  const { rows, stripes } = stripesOf(columns);
  const size = rowsPerPiece(stripes.reduce((count, { width }) => count + width, 0));
  for (let start = 0; start < rows || start === 0; start += size)
    yield sliceColumns(stripes, start, Math.min(start + size, rows));
}
