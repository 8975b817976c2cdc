// A tensor in a few lines.
import type { HostTensor, Numeric, Shape } from "@opfuse/core";
import { brief, contiguousStrides, elementReader, typeOf } from "@opfuse/core/internal";

/** How many rows or columns are shown at each end. */
const EDGE = 4;

export const positionOf = (index: number, shape: Shape): number[] =>
  contiguousStrides(shape).map((stride, dim) => Math.floor(index / stride) % shape[dim]);

export interface Statistics {
  /** These three leave NaN out, and are absent if nothing else is there. */
  readonly min?: Numeric;
  readonly max?: Numeric;
  readonly mean?: number;
  readonly nans: number;
}

export function statisticsOf({ data, dtype }: HostTensor): Statistics {
  const read = elementReader(data, dtype);
  let [min, max]: Numeric[] = [Infinity, -Infinity];
  let [total, nans] = [0, 0];
  for (let index = 0; index < data.length; index++) {
    const value = read(index);
    if (value < min) min = value;
    if (value > max) max = value;
    if (Number.isNaN(value)) nans++;
    else total += Number(value);
  }
  return nans === data.length ? { nans } : { min, max, mean: total / (data.length - nans), nans };
}

/** The positions to show, with undefined for those left out. */
function ends(count: number): (number | undefined)[] {
  if (count <= 2 * EDGE + 2) return Array.from({ length: count }, (_, index) => index);
  return [...ends(EDGE), undefined, ...ends(EDGE).map((_, index) => count - EDGE + index)];
}

export function summarize(name: string, tensor: HostTensor, { min, max, mean, nans }: Statistics): string {
  const { data, dtype, shape } = tensor;
  const read = elementReader(data, dtype);
  const cell = (index: number): string => (dtype === "bool" ? String(read(index) === 1) : brief(read(index)));
  const heading = `${name}: ${typeOf(tensor)}`;
  if (data.length <= 1) return data.length === 0 ? heading : `${heading} = ${cell(0)}`;

  const width = shape[shape.length - 1];
  const rows = ends(data.length / width).map((row) => [
    row === undefined || shape.length === 1 ? "" : `[${positionOf(row, shape.slice(0, -1)).join(", ")}]`,
    ...ends(width).map((column) =>
      row === undefined || column === undefined ? "…" : cell(row * width + column),
    ),
  ]);
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const facts = Object.entries({ min, max, mean, NaN: nans || undefined }).flatMap(([label, value]) =>
    value === undefined ? [] : `${label} ${brief(value)}`,
  );
  const table = rows.map((row) => row.map((text, column) => text.padStart(widths[column] + 2)).join(""));
  return [`${heading}  ${facts.join("  ")}`, ...table].join("\n");
}
