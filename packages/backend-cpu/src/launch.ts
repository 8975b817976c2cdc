// Fills in a kernel's block for one geometry, and runs its tasks in slices that leave the event loop free.
import { type Geometry, machineTypeOf, type Sweep } from "@opfuse/codegen/internal";
import type { DType, Group, Launch, Numeric } from "@opfuse/core";
import { badIndexError, nextTurn, sizeOf } from "@opfuse/core/internal";
import type { Arena, Engine, Executable } from "./engine.js";
import { CACHE_LINE, CONTROL, COUNTS, type Counts, type Slots, unitOf } from "./schedule/block.js";
import { alignUp } from "./schedule/frame.js";
import type { Scheduled } from "./schedule/tasks.js";
import type { Tiling } from "./schedule/tiling.js";

const SLICE_MS = 4;
const FIRST_SLICE_TASKS = 8;
/** Outputs this large will have left the cache before anything reads them, so they are better off bypassing it. */
const STREAMED_BYTES = 1 << 24;
/** A cache line that is only partly streamed is very slow, and every run may end in one. */
const STREAMED_STRIP = 512;

function writeScalar(bytes: DataView, offset: number, dtype: DType, value: Numeric): void {
  const type = machineTypeOf(dtype);
  if (typeof value === "bigint") bytes.setBigInt64(offset, value, true);
  else if (type === "f64") bytes.setFloat64(offset, value, true);
  else if (type === "f32") bytes.setFloat32(offset, value, true);
  else bytes.setInt32(offset, value, true);
}

export class Launcher<Buffer> {
  readonly tasks: number;
  readonly #parameters: Float64Array;
  readonly #counts: Counts;
  readonly #memoryStreams: readonly { slot: number; isOutput: boolean; operand: number }[];
  readonly #scratchAt: number;
  readonly #scratchBytes: number;
  readonly #threads: number;
  /** Learned from the clock, since strides and special values change the cost of a task many times over. */
  #sliceTasks: number;

  constructor(
    private readonly engine: Engine<Buffer>,
    private readonly group: Group,
    private readonly sweep: Sweep,
    private readonly geometry: Geometry,
    tiling: Tiling,
    private readonly slots: Slots,
    { scratchBytes, carryBytes, accumulatorBytes }: Scheduled,
  ) {
    const { variant, loops, lines, strip, scanIsCut, partials } = tiling;
    this.tasks = lines * tiling.pieces;
    this.#threads = Math.max(
      Math.min(engine.threads, tiling.parallelism, Math.floor(this.tasks / engine.tasksPerThread)),
      1,
    );
    this.#sliceTasks = FIRST_SLICE_TASKS * engine.tasksPerThread * this.#threads;

    const packsIn = (fold: string): number => (fold === "across" ? strip / variant.lanes : 1);
    const sharedTasks = partials > 1 ? this.tasks : 0;
    const turnsAt = alignUp(8 * slots.loop(loops.length));
    const arrivalsAt = turnsAt + scanIsCut * lines * sweep.scans.length * CACHE_LINE;
    const carriesAt = arrivalsAt + alignUp((4 * sharedTasks) / partials);
    const partialsAt = carriesAt + alignUp(scanIsCut * lines * carryBytes * packsIn(variant.scan));
    this.#scratchAt = partialsAt + alignUp(sharedTasks * accumulatorBytes * packsIn(variant.reduction));
    this.#scratchBytes = alignUp(scratchBytes);

    const storedBytes =
      sweep.stores.reduce((total, { access: stream }) => total + unitOf(stream), 0) * sizeOf(group.shape);
    const streams = Number(storedBytes >= STREAMED_BYTES && strip >= STREAMED_STRIP);
    this.#counts = { ...tiling, loops: loops.length, streams, turnsAt, arrivalsAt, carriesAt, partialsAt };
    this.#parameters = this.#describe(tiling);
    this.#memoryStreams = sweep.accesses.flatMap((stream, index) =>
      stream.kind === "index"
        ? []
        : { slot: slots.stream(index, "start"), isOutput: stream.kind === "output", operand: stream.operand },
    );
  }

  /** The start of the block, with every address still relative to its buffer. */
  #describe({ lane, loops }: Tiling): Float64Array {
    const { slots, sweep, geometry } = this;
    const parameters = new Float64Array(slots.loop(loops.length));
    const units = [...sweep.accesses.map(unitOf), 1];
    for (const name of COUNTS) parameters[slots.count(name)] = this.#counts[name];
    for (const [index, stream] of sweep.accesses.entries()) {
      const line = geometry.gathers.get(stream) ?? { size: 0, stride: 0 };
      parameters[slots.stream(index, "start")] = geometry.offsets[index] * units[index];
      parameters[slots.stream(index, "laneStride")] = lane.strides[index] * units[index];
      parameters[slots.stream(index, "lineSize")] = line.size;
      parameters[slots.stream(index, "lineStride")] = line.stride * units[index];
    }
    for (const [level, { size, strides }] of loops.entries()) {
      parameters.set([size, ...strides.map((stride, index) => stride * units[index])], slots.loop(level));
    }
    return parameters;
  }

  run(executable: Executable, launch: Launch<Buffer>): void | Promise<void> {
    const arena = this.#begin(launch);
    if (this.#threads > 1 || this.tasks > FIRST_SLICE_TASKS)
      return this.#runInSlices(executable, arena, launch);
    this.#runSlice(executable, arena, launch, 0, this.tasks);
    this.#check(arena);
  }

  #begin({ scalars, outputs }: Launch<Buffer>): Arena {
    const { engine, slots, group } = this;
    const arena = engine.arena(this.#scratchAt + this.#threads * this.#scratchBytes);
    const { turnsAt, carriesAt, streams } = this.#counts;
    arena.slots.set(this.#parameters);
    if (carriesAt > turnsAt) arena.words.fill(0, turnsAt / 4, carriesAt / 4);
    if (streams && outputs.some((output) => engine.isFresh(output))) arena.slots[slots.count("streams")] = 0;
    for (let index = 0; index < scalars.length; index++) {
      writeScalar(arena.bytes, 8 * slots.scalar(index), group.scalars[index].dtype, scalars[index]);
    }
    return arena;
  }

  #runSlice(
    executable: Executable,
    arena: Arena,
    launch: Launch<Buffer>,
    from: number,
    to: number,
  ): void | Promise<void> {
    for (const { slot, isOutput, operand } of this.#memoryStreams) {
      arena.slots[slot] =
        this.#parameters[slot] + this.engine.addressOf((isOutput ? launch.outputs : launch.inputs)[operand]);
    }
    arena.words[CONTROL.next / 4] = from;
    arena.words[CONTROL.limit / 4] = to;
    return executable.run(arena, this.#scratchAt, this.#scratchBytes, this.#threads);
  }

  async #runInSlices(executable: Executable, arena: Arena, launch: Launch<Buffer>): Promise<void> {
    for (let done = 0; ; ) {
      const count = Math.min(this.#sliceTasks, this.tasks - done);
      const started = performance.now();
      const elsewhere = this.#runSlice(executable, arena, launch, done, done + count);
      if (elsewhere) await elsewhere;
      // Work on other threads does not hold up the event loop, so only an abort waits for its end.
      const fitting = (count * SLICE_MS * (elsewhere ? 8 : 1)) / Math.max(performance.now() - started, 0.01);
      this.#sliceTasks = alignUp(Math.min(fitting, 8 * this.#sliceTasks), this.#threads);
      this.#check(arena);
      done += count;
      if (done === this.tasks) return;
      if (!elsewhere) await nextTurn();
      launch.signal?.throwIfAborted();
    }
  }

  #check({ words }: Arena): void {
    const fault = words[CONTROL.fault / 4];
    if (fault > 0) throw badIndexError(this.geometry.gathers.get(this.sweep.accesses[fault - 1])?.size ?? 0);
  }
}
