// The outside of every kernel: take a task, find its runs, and start and end folds at their borders.
import type { Sweep } from "@opfuse/codegen/internal";
import { CACHE_LINE, type Slots } from "./block.js";
import type { Machine, Program, Register, Word } from "./code.js";
import { Frame, type Variant } from "./frame.js";
import { emitReductionEnd, StateArea } from "./reductions.js";
import { emitRun } from "./run.js";

export interface Scheduled {
  readonly program: Program;
  /** For each thread. */
  readonly scratchBytes: number;
  /** One pack of the states of all the scans, and of all the reductions. */
  readonly carryBytes: number;
  readonly accumulatorBytes: number;
}

export function schedule(sweep: Sweep, variant: Variant, slots: Slots, machine: Machine): Scheduled {
  const frame = new Frame(sweep, variant, slots, machine);
  const { code } = frame;
  const task = code.variable(0);
  code.while(
    () => {
      code.assign(task, code.value("word", { op: "atomicIncrement" }, frame.control("next")));
      return code.lt(task, frame.atomicLoad(frame.control("limit")));
    },
    () => emitTask(frame, task),
  );
  const { scratchBytes, carries, accumulators } = frame;
  return {
    program: code.finish(),
    scratchBytes,
    carryBytes: carries.bytes,
    accumulatorBytes: accumulators.bytes,
  };
}

function emitTask(frame: Frame, task: Word): void {
  const { code, sweep, variant } = frame;
  const [scans, reduces] = [sweep.scans.length > 0, sweep.reductions.length > 0];
  const lines = frame.count("lines");
  const [line, piece] = [code.word("rem", task, lines), code.word("div", task, lines)];
  const [lineRuns, taskRuns] = [frame.count("lineRuns"), frame.count("taskRuns")];
  const run = code.variable(code.at(code.mul(line, lineRuns), piece, taskRuns));
  const end = code.min(code.add(run, taskRuns), code.mul(code.add(line, 1), lineRuns));
  // Once the answer is known, a task only reports in, from one empty run.
  const stopped = frame.atomicLoad(frame.control("stop"));
  code.when(stopped, () => code.assign(run, code.sub(end, 1)));
  const strip = code.choose(stopped, 0, frame.count("strip"));

  const carryArea = new StateArea(frame, sweep.scans, frame.carries, variant.scan === "across");
  const accumulatorArea = new StateArea(
    frame,
    sweep.reductions,
    frame.accumulators,
    variant.reduction === "across",
  );
  const scanIsCut = frame.count("scanIsCut");
  const carries = code.choose(
    scanIsCut,
    frame.shared("carriesAt", line, carryArea.size()),
    frame.reserve(carryArea.bytes),
  );
  const accumulators = frame.reserve(accumulatorArea.bytes);
  // A pipelined scan hands its carry over within each run. Any other that is cut hands it from task to task.
  const carriesOverRuns = scans && variant.scan !== "pipelined";
  const turn = frame.shared("turnsAt", line, CACHE_LINE);
  if (carriesOverRuns) code.when(scanIsCut, () => frame.awaitTurn(turn, piece));
  if (reduces) accumulatorArea.reset(accumulators);

  const scanPhase = new Phase(frame, run, frame.count("scanRuns"));
  const reductionPhase = new Phase(frame, run, frame.count("reductionRuns"));
  forEachRun(frame, run, end, () => {
    const length = code.min(strip, code.sub(frame.count("laneSize"), frame.cursors[sweep.accesses.length]));
    const state = { length, line, carries, accumulators };
    if (carriesOverRuns) {
      code.when(scanPhase.isAtStart(), () => carryArea.reset(carries));
      scanPhase.advance();
    }
    emitRun(frame, state);
    if (!reduces) return;
    reductionPhase.advance();
    code.when(code.word("or", reductionPhase.isAtStart(), code.eq(code.add(run, 1), end)), () => {
      emitReductionEnd(frame, accumulatorArea, state, code.at(piece, line, frame.count("pieces")));
      accumulatorArea.reset(accumulators);
    });
  });
  if (carriesOverRuns)
    code.when(scanIsCut, () => code.effect({ op: "atomicStore" }, turn, code.add(piece, 1)));
}

/** A run's number modulo a period, kept up without dividing. */
class Phase {
  readonly #value: Register;

  constructor(
    private readonly frame: Frame,
    run: Word,
    private readonly period: Word,
  ) {
    this.#value = frame.code.variable(frame.code.word("rem", run, period));
  }

  isAtStart(): Register {
    return this.frame.code.eq(this.#value, 0);
  }

  advance(): void {
    const { code } = this.frame;
    const next = code.add(this.#value, 1);
    code.assign(this.#value, code.choose(code.eq(next, this.period), 0, next));
  }
}

/** Moves the cursors from run to run: by a stride within the innermost loop, and afresh whenever that wraps. */
function forEachRun(frame: Frame, run: Register, end: Word, body: () => void): void {
  const { code, cursors, slots } = frame;
  const innermostSize = frame.slot(slots.loop(0));
  code.while(
    () => code.lt(run, end),
    () => {
      for (const [index, cursor] of cursors.entries())
        code.assign(cursor, frame.slot(slots.stream(index, "start")));
      const rest = code.variable(run);
      code.count(frame.count("loops"), 1, (level) => {
        const base = code.at(code.block, level, 8 * (slots.loop(1) - slots.loop(0)));
        const size = frame.slot(slots.loop(0), base);
        const coordinate = code.word("rem", rest, size);
        code.assign(rest, code.word("div", rest, size));
        for (const [index, cursor] of cursors.entries())
          code.advance(cursor, code.mul(coordinate, frame.slot(slots.loop(0) + 1 + index, base)));
      });

      const wrap = code.min(
        end,
        code.add(run, code.sub(innermostSize, code.word("rem", run, innermostSize))),
      );
      code.while(
        () => code.lt(run, wrap),
        () => {
          body();
          for (const [index, cursor] of cursors.entries())
            code.advance(cursor, frame.slot(slots.loop(0) + 1 + index));
          code.advance(run, 1);
        },
      );
    },
  );
}
