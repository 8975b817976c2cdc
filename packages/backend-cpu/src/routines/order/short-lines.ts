// Lines that fit in a block. A task reads a tile of them into its scratch, and does everything there.
import { elementBytes, type Machine, type Register } from "../../schedule/code.js";
import type { Side } from "../../schedule/copies.js";
import type { Interval } from "../phases/grid.js";
import { move, packedSide } from "../phases/move.js";
import { Phase, type Task } from "../phases/phase.js";
import type { Argument, Work } from "../phases/run.js";
import { BLOCK_AREAS, longestBlock, MAX_BLOCK, MAX_PLAIN_BLOCK, sortBlock } from "./block.js";
import { decode, keyTypeOf, type Order, readKeys } from "./keys.js";
import { areas, INDEX_BYTES, pitchOf } from "./lanes.js";
import { MIN_BLOCK } from "./network.js";
import { keyOf, type Sorter, type Sorting } from "./sorter.js";
import {
  INTERLEAVED_LINES,
  LineTile,
  type LineTiling,
  type Sheets,
  TILE_PARAMETERS,
  tiling,
  type View,
  viewArguments,
  viewParameters,
} from "./tiles.js";

/** A tile stays in the nearest cache, unless its lines are long or interleaved. */
export const TILE_ELEMENTS = 1 << 11;
const MAX_TILE_ELEMENTS = 4 * MAX_BLOCK;
/** What sorting an element costs, in elements of a plain sweep. */
export const SORT_COST = 8;

export const TILE_AREAS = areas(BLOCK_AREAS.end, {
  keys: Math.max(8 * MAX_TILE_ELEMENTS, 4 * MAX_PLAIN_BLOCK),
  positions: INDEX_BYTES * MAX_TILE_ELEMENTS,
});

export const SHORT_PARAMETERS = [
  ...TILE_PARAMETERS,
  ...viewParameters("x"),
  "pitch",
  "sawNegativeZero",
] as const;
type ShortParameter = (typeof SHORT_PARAMETERS)[number];

type ShortArguments = Record<ShortParameter, Argument> & LineTiling["args"] & { readonly pitch: number };

/** The work and the arguments of a phase that uses a `ShortTile`. */
export function shortTiling(
  sheets: Sheets,
  length: number,
  x: View,
  sawNegativeZero = new Int32Array(1),
): { work: Work; args: ShortArguments } {
  const pitch = pitchOf(length);
  const fewest = sheets.isInterleaved ? Math.min(INTERLEAVED_LINES, MAX_TILE_ELEMENTS / pitch) : 1;
  const { tasks, elements, args } = tiling(sheets, length, Math.max(TILE_ELEMENTS / pitch, fewest));
  const work: Work = { tasks, elements: SORT_COST * elements, scratchBytes: TILE_AREAS.end };
  return { work, args: { ...args, ...viewArguments({ x }), pitch, sawNegativeZero } };
}

/** A tile's keys in scratch. */
export class ShortTile<Name extends string> extends LineTile<Name | ShortParameter> {
  readonly unit: number;
  readonly pitch: Register;
  readonly keys: Side;
  readonly positions: Side;

  constructor(
    task: Task<Name | ShortParameter>,
    private readonly order: Order,
    stretch?: Interval,
  ) {
    super(task, stretch);
    const { code, machine } = task;
    const { length, lines } = this;
    const [keys, pitch] = [code.add(code.scratch, TILE_AREAS.keys), task.parameter("pitch")];
    this.unit = elementBytes(keyTypeOf(order));
    this.pitch = pitch;
    this.keys = packedSide(code, keys, this.unit, pitch);
    this.positions = packedSide(code, code.add(code.scratch, TILE_AREAS.positions), INDEX_BYTES, pitch);
    const sawNegativeZero = task.parameter("sawNegativeZero");
    readKeys(code, machine, order, this.side("x"), { keys, pitch, length, lines, sawNegativeZero });
  }

  /** Leaves the elements in order, or if not `values`, their keys. */
  sort({ values, indices }: Omit<Sorting, "order">): void {
    const { code, machine } = this.task;
    const { length, pitch, order } = this;
    const size = code.max(pitch, MIN_BLOCK);
    code.count(code.mul(this.lines, pitch), size, (first) => {
      const keys = code.at(this.keys.address, first, this.unit);
      const positions = code.at(this.positions.address, first, INDEX_BYTES);
      sortBlock(machine, keyTypeOf(order), indices)(code, { keys, positions, length, pitch });
      if (values) decode(code, machine, order, keys, code.add(code.sub(size, pitch), length));
    });
  }
}

/** Interleaved lines must fit in a tile several at a time. */
export const longestShortLine = ({ order, indices }: Sorting, sheets: Sheets, machine: Machine): number =>
  Math.max(MAX_BLOCK, sheets.isInterleaved ? 0 : longestBlock(machine, keyTypeOf(order), indices));

export function shortSorter(sorting: Sorting, sheets: Sheets, length: number, kept: number): Sorter {
  const phase = new Phase(
    `sort lines ${keyOf(sorting)}`,
    [...SHORT_PARAMETERS, ...viewParameters("values", "indices"), "kept"],
    (task) => {
      const { code, machine } = task;
      const tile = new ShortTile(task, sorting.order);
      const extent = { length: task.parameter("kept"), lines: tile.lines };
      tile.sort(sorting);
      if (sorting.values) move(code, machine, tile.unit, tile.side("values"), tile.keys, extent);
      if (sorting.indices) move(code, machine, INDEX_BYTES, tile.side("indices"), tile.positions, extent);
    },
  );
  return {
    phases: [phase],
    run(run, { x, values, indices, sawNegativeZero }) {
      const { work, args } = shortTiling(sheets, length, x, sawNegativeZero);
      return run.phase(phase, work, { ...args, ...viewArguments({ values, indices }), kept });
    },
  };
}
