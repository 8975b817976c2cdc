import { type Accuracy, type DType, type HostTensor, type Numeric, type Shape, tensor } from "@opfuse/core";
import { elementReader, isFloat, sameShape, show, sizeOf } from "@opfuse/core/internal";
import { spell } from "./expression.js";
import { judge, type Tolerance } from "./tolerance.js";

/** What a result should be. Floats may have more digits than the dtype holds. */
export interface Expectation {
  readonly dtype: DType;
  readonly shape: Shape;
  at(index: number): Numeric;
  /** The size of the terms that were added to give an element. */
  scaleAt?(index: number): Numeric;
  /** The element on a backend that reads subnormal operands as zero. */
  flushedAt?(index: number): Numeric;
}

export class Mismatch extends Error {
  override readonly name = "Mismatch";
}

export const readerOf = ({ data, dtype }: HostTensor): Expectation["at"] => elementReader(data, dtype);

export const expectationOf = (x: HostTensor): Expectation => ({
  dtype: x.dtype,
  shape: x.shape,
  at: readerOf(x),
});

export function tensorOf({ dtype, shape, at }: Expectation): HostTensor {
  return tensor(
    Array.from({ length: sizeOf(shape) }, (_, index) => at(index)),
    { dtype, shape },
  );
}

function positionOf(index: number, shape: Shape): number[] {
  return shape.map((size, dim) => Math.floor(index / sizeOf(shape.slice(dim + 1))) % size);
}

/** Throws unless `accepts` holds for every element, naming the first for which it does not. */
function checkEach(
  what: string,
  actual: HostTensor,
  { dtype, shape, at }: Expectation,
  accepts: (found: Numeric, index: number) => boolean,
): void {
  if (actual.dtype !== dtype || !sameShape(actual.shape, shape))
    throw new Mismatch(
      `${what}: got ${actual.dtype} ${show(actual.shape)}, expected ${dtype} ${show(shape)}`,
    );
  const [read, size] = [readerOf(actual), sizeOf(shape)];
  let [first, wrong] = [0, 0];
  for (let index = 0; index < size; index++) if (!accepts(read(index), index) && wrong++ === 0) first = index;
  if (wrong === 0) return;
  throw new Mismatch(
    `${what}: element ${show(positionOf(first, shape))} of ${show(shape)} is ${spell(read(first))}, ` +
      `expected ${spell(at(first))} (${wrong} of ${size} are wrong)`,
  );
}

/** Bit for bit, except that any NaN is as good as another. */
export function checkIdentical(what: string, actual: HostTensor, expected: Expectation): void {
  checkEach(what, actual, expected, (found, index) => Object.is(found, expected.at(index)));
}

export function checkClose(
  what: string,
  actual: HostTensor,
  expected: Expectation,
  tolerance: Tolerance,
  accuracy: Accuracy,
): void {
  const { dtype, at, scaleAt } = expected;
  const flushedAt = accuracy.flushesSubnormals ? expected.flushedAt : undefined;
  const fits = (isFloat(dtype) ? judge(tolerance, dtype, accuracy) : Object.is) as (
    ...values: (Numeric | undefined)[]
  ) => boolean;
  checkEach(
    what,
    actual,
    expected,
    (found, index) =>
      fits(found, at(index), scaleAt?.(index)) || (!!flushedAt && fits(found, flushedAt(index))),
  );
}
