// The routine `select`.

import { bytesPerElement, type Lines, type RoutineCall } from "@opfuse/core/internal";
import { LINE_BYTES } from "../../schedule/block.js";
import { lineOf, packedSide } from "../phases/move.js";
import { Phase } from "../phases/phase.js";
import type { Processor, RoutinePlan } from "../phases/plan.js";
import type { RoutineRun } from "../phases/run.js";
import { MAX_BLOCK } from "./block.js";
import { copyPhase, gatherLine, gatherLines, gatherPhase, readIndices } from "./gather.js";
import { nameOf, type Order, readKeys } from "./keys.js";
import { INDEX_BYTES, LANES } from "./lanes.js";
import { LongLines } from "./long-lines.js";
import { NARROW_AREAS, narrowLine, suitsNarrowing } from "./narrow.js";
import { MIN_BLOCK } from "./network.js";
import type { IsWanted } from "./partition.js";
import { Segments, segmentOf } from "./segments.js";
import { SHORT_PARAMETERS, ShortTile, shortTiling, TILE_ELEMENTS } from "./short-lines.js";
import {
  INTERLEAVED_LINES,
  inputView,
  LineTile,
  outputView,
  type Sheets,
  sheetsOf,
  TILE_PARAMETERS,
  tiling,
  type View,
  viewAlong,
  viewArguments,
  viewParameters,
} from "./tiles.js";

interface Selection {
  readonly order: Order;
  readonly sheets: Sheets;
  /** Their lengths round up to one power of two. */
  readonly segments: Segments;
  /** The places in each segment. */
  readonly count: number;
}

interface Selector {
  readonly phases: RoutinePlan["phases"];
  run(run: RoutineRun, views: Record<"x" | "places" | "values", View>): Promise<void>;
}

function sortingSelector({ order, sheets, segments, count }: Selection): Selector {
  const phase = new Phase(
    `select sorted ${nameOf(order)}`,
    [...SHORT_PARAMETERS, ...viewParameters("places", "values"), "segments", "count"],
    (task) => {
      const { code } = task;
      const segment = segmentOf(task);
      const tile = new ShortTile(task, order, segment);
      const sides = [tile.side("values", segment.first), tile.keys, tile.side("places", segment.first)];
      tile.sort({ values: true, indices: false });
      code.count(tile.lines, 1, (line) =>
        gatherLine(
          code,
          tile.unit,
          task.parameter("count"),
          sides.map((side) => lineOf(code, side, line)),
        ),
      );
    },
  );
  return {
    phases: [phase],
    run(run, { x, ...views }) {
      const tiles = shortTiling(sheets, segments.longest, x);
      const { work, args } = segments.repeat(tiles.work);
      return run.phase(phase, work, { ...tiles.args, ...args, ...viewArguments(views), count });
    },
  };
}

const narrowPhase = (order: Order) =>
  new Phase(
    `select narrowed ${nameOf(order)}`,
    [...TILE_PARAMETERS, ...viewParameters("x", "places", "values"), "segments", "pitch", "count"],
    (task) => {
      const { code, machine } = task;
      const segment = segmentOf(task);
      const tile = new LineTile(task, segment);
      const { length, lines } = tile;
      const [pitch, count] = [task.parameter("pitch"), task.parameter("count")];
      const [start, unit] = [code.add(code.scratch, NARROW_AREAS.end), bytesPerElement(order.dtype)];
      const sides = [
        packedSide(code, start, unit, pitch),
        tile.side("places", segment.first),
        tile.side("values", segment.first),
      ];
      // Either zero will do, so nothing reads the flag.
      readKeys(code, machine, order, tile.side("x"), {
        keys: start,
        pitch,
        length,
        lines,
        sawNegativeZero: code.scratch,
      });
      const kept = lineOf(code, sides[0], lines).address;
      code.count(lines, 1, (line) => {
        const [{ address }, places, values] = sides.map((side) => lineOf(code, side, line));
        narrowLine(code, machine, order, { address, count: length }, { places, values, count }, kept);
      });
    },
  );

/** The most that a tile of lines to narrow may take. */
const NARROW_TILE_BYTES = 1 << 21;

/** Nothing, if the lines are too long. Interleaved ones must be read a whole cache line at a time. */
function narrowingSelector({ order, sheets, segments, count }: Selection): Selector | undefined {
  const length = segments.longest;
  const unit = bytesPerElement(order.dtype);
  const fewest = sheets.isInterleaved ? Math.min(sheets.lines, LINE_BYTES / unit) : 1;
  const fitting = Math.floor(NARROW_TILE_BYTES / (length * unit));
  if (fitting < Math.max(fewest, 2)) return undefined;
  const wanted = sheets.isInterleaved ? INTERLEAVED_LINES : Math.ceil(TILE_ELEMENTS / length);
  const tiles = tiling(sheets, length, wanted <= fitting ? wanted : fewest);
  // An odd number of vectors keeps the lines off each other's cache sets.
  const pitch = LANES * (Math.ceil(length / LANES) | 1);
  const scratchBytes = NARROW_AREAS.end + ((tiles.args.tileLines + 1) * pitch + MIN_BLOCK) * unit;
  const { work, args } = segments.repeat({ tasks: tiles.tasks, elements: 4 * tiles.elements, scratchBytes });
  const phase = narrowPhase(order);
  return {
    phases: [phase],
    run: (run, views) =>
      run.phase(phase, work, { ...tiles.args, ...args, ...viewArguments(views), pitch, count }),
  };
}

/** With more places than this in a line, most of it has to be sorted anyway. */
const MAX_SOUGHT = 64;

/** `places` has `count` for each line. */
function holdsPlace(places: Int32Array, length: number, count: number): IsWanted {
  return (start, size) => {
    const [line, first] = [Math.floor(start / length), start % length];
    for (let at = line * count; at < (line + 1) * count; at++)
      if (places[at] >= first && places[at] < first + size) return true;
    return false;
  };
}

function longSelector({ order, sheets, segments, count }: Selection, processor: Processor): Selector {
  const isSparse = count <= MAX_SOUGHT;
  const linesOf = (length: number): LongLines =>
    new LongLines({ order, values: true, indices: false, isSparse }, sheets, length, processor);
  const { phases, unit } = linesOf(segments.longest);
  return {
    phases: [...phases, copyPhase(INDEX_BYTES), gatherPhase(unit)],
    async run(run, { x, places, values }) {
      for (const { start, length, first } of segments) {
        const lines = linesOf(length);
        const sort = lines.start(run, { x: viewAlong(x, start), sawNegativeZero: new Int32Array(1) });
        for (const batch of lines.batches()) {
          const [indices, to] = [places, values].map((view) => batch.of(viewAlong(view, first)));
          const isWanted = isSparse
            ? holdsPlace(await readIndices(run, batch, count, indices), length, count)
            : undefined;
          const { values: from } = await sort(batch, isWanted);
          await gatherLines(run, unit, batch, count, { to, from, indices });
        }
      }
    },
  };
}

export function selectorOf(selection: Selection, processor: Processor): Selector {
  const { longest } = selection.segments;
  const narrows = suitsNarrowing(processor.machine, selection.order, longest, selection.count);
  return (
    (narrows ? narrowingSelector(selection) : undefined) ??
    (longest <= MAX_BLOCK ? sortingSelector(selection) : longSelector(selection, processor))
  );
}

export function planSelect(
  { inputs: [x, places], outputs }: RoutineCall<"select">,
  processor: Processor,
): RoutinePlan {
  const [sheets, segments] = [sheetsOf(x), new Segments().add(0, x.sizes[1], 0)];
  const order = { dtype: x.dtype, descending: false };
  const selector = selectorOf({ order, sheets, segments, count: places.sizes[1] }, processor);
  return {
    phases: selector.phases,
    run: (run) =>
      selector.run(run, {
        x: inputView(run, sheets, x),
        places: inputView(run, sheets, places),
        values: outputView(run, sheets, outputs[0] as Lines),
      }),
  };
}
