// The search cuts a table of scans into enough bands for any machine, but narrow stretches of memory are slow. Where each
// lane has a scan to itself, the bands change no result. So a machine with few threads can have fewer and wider ones.
import { alignUp, LINE_BYTES } from "../schedule/block.js";
import { estimate, MAX_TASK_ELEMENTS } from "./cost.js";
import { MAX_TILE } from "./layout.js";
import { bandElements, type Problem, type TileLayout, UNROLLED_ELEMENTS } from "./problem.js";

/** With more bands than this, it was not the threads that kept them narrow. */
const FEW_BANDS = 16;
const SHORTEST_HEIGHT = 4;
/** For each stretch of a band that shares its first and last lines with other bands. Windows lose more by larger rings. */
const SHARED_LINE_CYCLES = 400;

function hasLanesApart({ work, axes }: Problem, layout: TileLayout): boolean {
  if (!work.scans || work.stages > 1 || work.hasTotals || layout.pipelined || layout.transposes) return false;
  return layout.axes[0].role === "kept" && axes.every(({ role }) => role !== "reduced");
}

/** Each gives every thread the same number of bands. */
function widerLayouts(problem: Problem, layout: TileLayout, threads: number): TileLayout[] {
  const [{ size }] = layout.axes;
  const [narrow, tall, depth] = layout.extents;
  // A halo is made of whole tiles, and where it starts decides how a window's elements are grouped.
  const shortest = problem.segments ? tall : Math.min(tall, SHORTEST_HEIGHT);
  const layouts: TileLayout[] = [];
  for (let bands = threads; size / bands > narrow; bands *= 2) {
    const width = Math.min(alignUp(size / bands, problem.work.lanes), size);
    for (let height = tall; height >= shortest; height = Math.floor(height / 2))
      if (width * height * depth <= MAX_TILE) layouts.push({ ...layout, extents: [width, height, depth] });
  }
  return layouts.filter((wider) => bandElements(problem, wider, ["scanned"]) <= 2 * MAX_TASK_ELEMENTS);
}

export function widenBands(problem: Problem, layout: TileLayout, threads: number): TileLayout {
  const { work, elements } = problem;
  if (elements < UNROLLED_ELEMENTS || !hasLanesApart(problem, layout)) return layout;
  if (elements > FEW_BANDS * bandElements(problem, layout, ["scanned"])) return layout;
  const { strides } = layout.axes[1];
  const splitsLines = work.transfers.some(({ access, unit }) => (strides[access] * unit) % LINE_BYTES !== 0);
  const sharing = splitsLines && work.spans.length === 0 ? SHARED_LINE_CYCLES : 0;
  // Whole lines that are only read come as quickly in narrow bands.
  if (sharing === 0 && !work.transfers.some(({ isOutput }) => isOutput)) return layout;
  const candidates = [layout, ...widerLayouts(problem, layout, threads)];
  const costs = candidates.map((each) => estimate(problem, each, threads) + sharing / each.extents[0]);
  return candidates[costs.indexOf(Math.min(...costs))];
}
