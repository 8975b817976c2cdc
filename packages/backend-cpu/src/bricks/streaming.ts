// A brick streams only whole cache lines. Where the outer loops leave an output in the middle of one, the innermost loop
// draws its bricks back by a few steps, so that all but its first and last start on a line.
import { LINE_BYTES } from "../schedule/block.js";
import { range } from "../schedule/vectors.js";
import { contiguousElements, type Problem } from "../tiling/problem.js";
import type { Transfer } from "../tiling/workload.js";
import { type Brick, loopsOf } from "./brick.js";

/** In a shorter loop, the bricks at its ends would cost more than streaming saves. */
const FEWEST_TURNS = 16;

export function isStreamed({ streams }: Problem, brick: Brick, { access, unit }: Transfer): boolean {
  const { axes, extents, alignment } = brick;
  const length = contiguousElements(brick, access);
  const slack = alignment?.access === access ? alignment.period : 1;
  const distances = axes.map(({ strides }, at) => {
    const stride = Math.abs(strides[access]);
    return stride < length ? 0 : stride * (extents[at] === 1 ? slack : 1);
  });
  return (
    streams && unit >= 4 && [length, ...distances].every((distance) => (distance * unit) % LINE_BYTES === 0)
  );
}

/** The brick with an alignment, if that is what lets it stream `output`. */
export function alignedFor(problem: Problem, brick: Brick, output: Transfer): Brick {
  const [inner] = loopsOf(brick);
  const { size, strides } = brick.axes[inner];
  const stepBytes = strides[output.access] * output.unit;
  if (stepBytes <= 0 || size < FEWEST_TURNS * brick.extents[inner] || isStreamed(problem, brick, output))
    return brick;
  const places = range(LINE_BYTES).map((steps) => (steps * stepBytes) % LINE_BYTES);
  const period = new Set(places).size;
  const inverse = places.indexOf((LINE_BYTES / period) % LINE_BYTES);
  const aligned = { ...brick, alignment: { access: output.access, period, inverse } };
  return isStreamed(problem, aligned, output) ? aligned : brick;
}
