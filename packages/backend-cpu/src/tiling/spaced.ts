// Which inputs have their lanes a few elements apart, as `schedule/spaced.ts` expects, and what staging them takes.
import { perRegister } from "../schedule/mover.js";
import { longestRiffled } from "../schedule/riffles.js";
import { type Problem, SEARCHED_ELEMENTS, type TileLayout } from "./problem.js";
import type { Transfer } from "./workload.js";

/** For each load and its shuffle, and to start a step. */
const CYCLES = { load: 2, step: 6 };

/** An input that is contiguous along another axis is transposed instead, and so wastes nothing that it loads. */
function isSpaced({ work, axes, elements }: Problem, layout: TileLayout, transfer: Transfer): boolean {
  const { access, unit, isOutput } = transfer;
  const spacing = layout.axes[0].strides[access];
  if (isOutput || elements < SEARCHED_ELEMENTS || layout.extents[0] < perRegister(work, unit)) return false;
  return (
    Math.abs(spacing) > 1 &&
    Math.abs(spacing) <= longestRiffled(work, unit) &&
    axes.every(({ strides }) => Math.abs(strides[access]) !== 1)
  );
}

export function spacingsOf(problem: Problem, layout: TileLayout): number[] {
  const spaced = problem.work.transfers.filter((transfer) => isSpaced(problem, layout, transfer));
  return [...new Set(spaced.map(({ access }) => layout.axes[0].strides[access]))];
}

/** In the cycles of cost.ts, if the input is spaced. */
export function spacedTime(problem: Problem, layout: TileLayout, transfer: Transfer): number | undefined {
  if (!isSpaced(problem, layout, transfer)) return undefined;
  const [width, size] = [layout.extents[0], perRegister(problem.work, transfer.unit)];
  const loads = Math.abs(layout.axes[0].strides[transfer.access]) * Math.ceil(width / size);
  return (CYCLES.load * loads + CYCLES.step) / width;
}
