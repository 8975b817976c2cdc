import type { Shape } from "./shape.js";

/** Where a tensor's elements lie in a buffer, in elements. A stride may be zero or negative. */
export interface Layout {
  readonly strides: readonly number[];
  readonly offset: number;
}

export function contiguousStrides(shape: Shape): number[] {
  const strides = new Array<number>(shape.length);
  for (let dim = shape.length - 1, step = 1; dim >= 0; step *= shape[dim--]) strides[dim] = step;
  return strides;
}

export const contiguousLayout = (shape: Shape): Layout => ({ strides: contiguousStrides(shape), offset: 0 });

/** Whether the elements lie in row-major order with no gaps, from whatever offset. */
export function isContiguous(shape: Shape, strides: readonly number[]): boolean {
  const dense = contiguousStrides(shape);
  return shape.every((size, dim) => size === 1 || strides[dim] === dense[dim]);
}
