// The routine `select`.

import type { Lines, RoutineCall } from "@opfuse/core/internal";
import { Phase } from "../phase.js";
import type { Processor, RoutinePlan } from "../plan.js";
import type { RoutineRun } from "../run.js";
import { MAX_BLOCK } from "./block.js";
import { copyPhase, gatherLine, gatherLines, gatherPhase, readIndices } from "./gather.js";
import { nameOf, type Order } from "./keys.js";
import { INDEX_BYTES } from "./lanes.js";
import { LongLines } from "./long-lines.js";
import { lineOf } from "./move.js";
import { NARROW_AREAS, narrowLine, suitsNarrowing } from "./narrow.js";
import type { IsWanted } from "./partition.js";
import { SHORT_PARAMETERS, ShortTile, shortTiling } from "./short-lines.js";
import {
  type Grid,
  gridOf,
  inputView,
  outputView,
  type View,
  viewArguments,
  viewParameters,
} from "./tiles.js";

interface Selection {
  readonly order: Order;
  readonly grid: Grid;
  readonly length: number;
  /** The places in each line. */
  readonly count: number;
}

interface Selector {
  readonly phases: RoutinePlan["phases"];
  run(run: RoutineRun, views: Record<"x" | "places" | "values", View>): Promise<void>;
}

function shortSelector({ order, grid, length, count }: Selection): Selector {
  const narrows = suitsNarrowing(length, count);
  const phase = new Phase(
    `select lines ${nameOf(order)} ${narrows}`,
    [...SHORT_PARAMETERS, ...viewParameters("places", "values"), "count"],
    (task) => {
      const { code, machine } = task;
      const tile = new ShortTile(task, order);
      const [sides, count] = [[tile.side("values"), tile.keys, tile.side("places")], task.parameter("count")];
      if (!narrows) tile.sort({ values: true, indices: false });
      code.count(tile.lines, 1, (line) => {
        const [values, keys, places] = sides.map((side) => lineOf(code, side, line));
        if (narrows)
          narrowLine(
            code,
            machine,
            order,
            { address: keys.address, count: tile.length },
            { places, values, count },
          );
        else gatherLine(code, tile.unit, count, [values, keys, places]);
      });
    },
  );
  return {
    phases: [phase],
    run(run, { x, ...views }) {
      const { work, args } = shortTiling(grid, length, x);
      return run.phase(
        phase,
        { ...work, scratchBytes: NARROW_AREAS.end },
        { ...args, ...viewArguments(views), count },
      );
    },
  };
}

/** With more places than this in a line, most of it has to be sorted anyway. */
const MAX_SOUGHT = 64;

/** `places` has `count` for each line. */
function holdsPlace(places: Int32Array, { length, count }: Selection): IsWanted {
  return (start, size) => {
    const [line, first] = [Math.floor(start / length), start % length];
    for (let at = line * count; at < (line + 1) * count; at++)
      if (places[at] >= first && places[at] < first + size) return true;
    return false;
  };
}

function longSelector(selection: Selection, processor: Processor): Selector {
  const { order, grid, length, count } = selection;
  const lines = new LongLines({ order, values: true, indices: false }, grid, length, processor);
  return {
    phases: [...lines.phases, copyPhase(INDEX_BYTES), gatherPhase(lines.unit)],
    async run(run, { x, places, values }) {
      const sort = lines.start(run, { x, sawNegativeZero: new Int32Array(1) });
      for (const batch of lines.batches()) {
        const indices = batch.of(places);
        const isWanted =
          count > MAX_SOUGHT
            ? undefined
            : holdsPlace(await readIndices(run, batch, count, indices), selection);
        const { values: from } = await sort(batch, isWanted);
        await gatherLines(run, lines.unit, batch, count, { to: batch.of(values), from, indices });
      }
    },
  };
}

export function planSelect(
  { inputs: [x, places], outputs }: RoutineCall<"select">,
  processor: Processor,
): RoutinePlan {
  const grid = gridOf(x);
  const selection = {
    order: { dtype: x.dtype, descending: false },
    grid,
    length: x.sizes[1],
    count: places.sizes[1],
  };
  const selector =
    selection.length <= MAX_BLOCK ? shortSelector(selection) : longSelector(selection, processor);
  return {
    phases: selector.phases,
    run: (run) =>
      selector.run(run, {
        x: inputView(run, grid, x),
        places: inputView(run, grid, places),
        values: outputView(run, grid, outputs[0] as Lines),
      }),
  };
}
