// `interleave`: a few rows of every part are laid side by side in scratch, and written out as one stretch.
import { bytesPerElement, type Lines, type RoutineCall } from "@opfuse/core/internal";
import { alignUp, LINE_BYTES } from "../schedule/block.js";
import type { Code, Word } from "../schedule/code.js";
import { copyStretches } from "../schedule/copies.js";
import { range } from "../schedule/vectors.js";
import { STREAMED_BYTES, TASK_ELEMENTS } from "../tiling/problem.js";
import { Grid } from "./phases/grid.js";
import { move, packedSide } from "./phases/move.js";
import { Phase, type Task } from "./phases/phase.js";
import type { RoutinePlan } from "./phases/plan.js";
import type { Argument, RoutineRun } from "./phases/run.js";

const GRID = new Grid(["row"]);
const SETTINGS = [...GRID.parameters, "result", "width", "tileRows", "streams"] as const;
/** Strides are in bytes. */
const PART_FIELDS = ["first", "rowStride", "columnStride", "columns"] as const;
type Parameter = (typeof SETTINGS)[number] | `${(typeof PART_FIELDS)[number]} ${number}`;

/** A small tile lets the reads and the writes overlap. */
const TILE_BYTES = 4 << 10;
const TILES_AHEAD = 2;

const fieldsOf = (part: number): Parameter[] => PART_FIELDS.map((field) => `${field} ${part}` as const);

/** The processor follows only a few parts by itself. */
function prefetchTile(code: Code, first: Word, tileBytes: Word): void {
  const start = code.at(first, tileBytes, TILES_AHEAD);
  const ask = (line: Word): void => code.effect({ op: "prefetch", offset: 0, soon: false }, line);
  code.count(code.add(start, tileBytes), LINE_BYTES, ask, start);
}

function emitInterleave(task: Task<Parameter>, unit: number, parts: number): void {
  const { code, machine } = task;
  const block = GRID.blocksOf(task).row;
  const end = code.add(block.start, block.length);
  const [width, tileRows] = [task.parameter("width"), task.parameter("tileRows")];
  const rowBytes = code.mul(width, unit);

  function joinTile(row: Word): void {
    const lines = code.min(tileRows, code.sub(end, row));
    const place = code.variable(code.scratch);
    for (const part of range(parts)) {
      const [first, across, lane, length] = fieldsOf(part).map((name) => task.parameter(name));
      const [address, bytes] = [code.at(first, row, across), code.mul(length, unit)];
      const tile = packedSide(code, place, unit, width);
      move(code, machine, unit, tile, { address, lane, across }, { length, lines });
      code.advance(place, bytes);
      if (machine.streams)
        code.when(code.eq(across, bytes), () => prefetchTile(code, address, code.mul(bytes, tileRows)));
    }
    const [to, bytes] = [code.at(task.parameter("result"), row, rowBytes), code.mul(lines, rowBytes)];
    code.call(copyStretches(machine), to, 0, code.scratch, 0, 1, bytes, task.parameter("streams"));
  }
  code.count(end, tileRows, joinTile, block.start);
}

const interleavePhase = (unit: number, parts: number): Phase<Parameter> =>
  new Phase(`interleave ${unit} ${parts}`, [...SETTINGS, ...range(parts).flatMap(fieldsOf)], (task) =>
    emitInterleave(task, unit, parts),
  );

export function planInterleave({ inputs, outputs }: RoutineCall<"interleave">): RoutinePlan {
  const result = outputs[0] as Lines;
  const [[rows, width], unit] = [result.sizes, bytesPerElement(result.dtype)];
  const phase = interleavePhase(unit, inputs.length);
  // A tile of whole cache lines has no ends to write apart.
  const tileRows = alignUp(TILE_BYTES / (width * unit), LINE_BYTES / unit);
  const cuts = { row: [rows, alignUp(TASK_ELEMENTS / width, tileRows)] } as const;
  const work = { tasks: GRID.tasks(cuts), elements: rows * width, scratchBytes: tileRows * width * unit };

  function argumentsOf(run: RoutineRun): Record<Parameter, Argument> {
    const fields = inputs.flatMap((part, at) => {
      const values = [run.input(part), part.strides[0] * unit, part.strides[1] * unit, part.sizes[1]];
      return fieldsOf(at).map((name, field) => [name, values[field]]);
    });
    const streams = Number(2 * rows * width * unit >= STREAMED_BYTES && !run.hasFreshOutput);
    return {
      ...GRID.arguments(cuts),
      ...Object.fromEntries(fields),
      result: run.output(result),
      width,
      tileRows,
      streams,
    };
  }
  return { phases: [phase], run: (run) => run.phase(phase, work, argumentsOf(run)) };
}
