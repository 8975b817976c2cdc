// Along the lanes, a scan combines each element several times. If its combiner is costly, a long one is better cut into
// short segments, one for each lane. Those are walked down twice: for their totals, and then from their carries.
import { offTheSets, type Segmentation, segmented } from "./halo.js";
import { canPipeline, LEAST_PIPELINED, MAX_TILE, unitAxis } from "./layout.js";
import type { Problem, TileLayout } from "./problem.js";

/** More would leave the segments too short, and fill the lanes by themselves. */
const MOST_COLUMNS = 32;

export function chainOf({ work, axes }: Problem): { cut: Segmentation; layout: TileLayout } | undefined {
  const at = axes.findIndex(({ role }) => role === "scanned");
  const [scanned, next] = [axes[at], axes[at + 1]];
  if (!scanned || !canPipeline(work) || scanned.size < LEAST_PIPELINED) return undefined;
  const strides = work.transfers.map(({ access }) => scanned.strides[access]);
  // The columns of a narrow table lie between its steps, and become the layers.
  const isTable = next !== undefined && next.size <= MOST_COLUMNS && strides.includes(next.size);
  if (!isTable && !strides.map(Math.abs).includes(1)) return undefined;
  const columns = isTable ? next : unitAxis("kept", scanned);
  const cut = segmented(axes, scanned, offTheSets(MAX_TILE / work.lanes / columns.size), "scanned");
  const layout: TileLayout = {
    axes: [cut.segments, cut.axes[at + 1], columns],
    extents: [work.lanes, cut.length, columns.size],
    walk: "down",
    pipelined: true,
    transposes: true,
  };
  return { cut, layout };
}
