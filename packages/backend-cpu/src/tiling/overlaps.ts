// Where the vectors of a kernel's last stage overlap, as in schedule/overlap.ts, so that its output need not be staged.
import { LINE_BYTES } from "../schedule/block.js";
import { OVERLAPPED, type Problem, skews, type TileLayout } from "./problem.js";

export function overlaps(problem: Problem, layout: TileLayout): boolean {
  const { mapOutput, lanes } = problem.work;
  if (!mapOutput || problem.elements < OVERLAPPED.leastElements) return false;
  if (layout.walk !== "along" || layout.transposes || layout.pipelined) return false;
  const { access, unit } = mapOutput;
  const rowAxes = layout.axes.slice(0, layout.flat ? 2 : 1);
  const rowBytes = layout.extents.slice(0, rowAxes.length).reduce((bytes, extent) => bytes * extent, unit);
  return (
    layout.axes[0].strides[access] === 1 &&
    unit >= 4 &&
    lanes * unit >= LINE_BYTES &&
    rowBytes >= OVERLAPPED.leastRowBytes &&
    problem.axes.some((axis) => !rowAxes.includes(axis) && (axis.strides[access] * unit) % LINE_BYTES > 0) &&
    !skews(problem, layout)
  );
}
