// Where each task of a pass finds each access.
import type { Access, Geometry } from "@opfuse/codegen/internal";
import type { Layout } from "@opfuse/core";
import type { Pass } from "./passes.js";

const coordinate = (key: string): Access => ({ key, kind: "index", among: "all", count: false });

/** Two accesses with no memory behind them, which say where a task is along its axis and along its outer axis. */
export const AXIS_COORDINATE = coordinate("axis");
export const OUTER_COORDINATE = coordinate("outer");

/** Its `strides` lead from task to task, along each axis of the grid. */
export interface Addressing extends Layout {
  /** Within a task. */
  readonly stride: number;
  readonly outerStride: number;
  /** The axis that a gather picks along. Any other access has one of a single element. */
  readonly gatherSize: number;
  readonly gatherStride: number;
}

export function addressingOf(
  { space, tiling, records }: Pass,
  gathers: Geometry["gathers"],
  key: string,
): Addressing {
  const { axis, taskLength, outerAxis, grid } = tiling;
  const gather = [...gathers].find(([access]) => access.key === key)?.[1];
  const gathering = { gatherSize: gather?.size ?? 1, gatherStride: gather?.stride ?? 0 };
  const record = records.get(key);
  if (record) return { ...record, ...gathering, stride: 0, outerStride: 0 };

  const counted = key === AXIS_COORDINATE.key ? axis : outerAxis;
  const { offset, strides } = space.layouts.get(key) ?? {
    offset: 0,
    strides: grid.map((_, other) => Number(other === counted)),
  };
  return {
    ...gathering,
    offset,
    strides: strides.with(axis, strides[axis] * taskLength),
    stride: strides[axis],
    outerStride: outerAxis < 0 ? 0 : strides[outerAxis] * grid[outerAxis],
  };
}
