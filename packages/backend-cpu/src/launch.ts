// Runs a kernel's tasks for one geometry, in slices that leave the event loop free.
import { type Geometry, machineTypeOf } from "@opfuse/codegen/internal";
import type { DType, Group, Launch, Numeric } from "@opfuse/core";
import { badIndexError, nextTurn, sizeOf } from "@opfuse/core/internal";
import type { Arena, Engine, Executable } from "./engine.js";
import { alignUp, CONTROL, FIELD_SLOTS, SETTING_SLOTS } from "./schedule/block.js";
import type { Scheduled } from "./schedule/tasks.js";
import { type KernelShape, Parameters } from "./tiling/parameters.js";
import { TASK_ELEMENTS } from "./tiling/problem.js";
import type { Tiling } from "./tiling/tiling.js";

const SLICE_MS = 4;
const FIRST_SLICE_ELEMENTS = 8 * TASK_ELEMENTS;

function writeScalar(bytes: DataView, offset: number, dtype: DType, value: Numeric): void {
  const type = machineTypeOf(dtype);
  if (typeof value === "bigint") bytes.setBigInt64(offset, value, true);
  else if (type === "f64") bytes.setFloat64(offset, value, true);
  else if (type === "f32") bytes.setFloat32(offset, value, true);
  else bytes.setInt32(offset, value, true);
}

export class Launcher<Buffer> {
  readonly #tasks: number;
  readonly #threads: number;
  readonly #isBrief: boolean;
  readonly #parameters: Parameters;
  /** Learned from the clock, since strides and special values change the cost of a task many times over. */
  #sliceTasks: number;

  constructor(
    private readonly engine: Engine<Buffer>,
    private readonly group: Group,
    private readonly kernel: KernelShape,
    private readonly geometry: Geometry,
    private readonly tiling: Tiling,
    scheduled: Scheduled,
  ) {
    const elements = sizeOf(group.shape);
    const worthWaking = Math.round(elements / (TASK_ELEMENTS * engine.tasksPerThread));
    this.#tasks = tiling.bandGroups * tiling.parts;
    this.#threads = Math.max(Math.min(engine.threads, this.#tasks, worthWaking), 1);
    this.#isBrief = this.#threads === 1 && elements <= FIRST_SLICE_ELEMENTS;
    const firstTasks = (FIRST_SLICE_ELEMENTS * engine.tasksPerThread * this.#tasks) / elements;
    this.#sliceTasks = Math.ceil(firstTasks) * this.#threads;
    this.#parameters = new Parameters(kernel, geometry, tiling, scheduled);
  }

  run(executable: Executable, launch: Launch<Buffer>): void | Promise<void> {
    const arena = this.#begin(launch);
    if (!this.#isBrief) return this.#runInSlices(executable, arena, launch);
    this.#runSlice(executable, arena, launch, 0, this.#tasks);
    this.#check(arena);
  }

  #begin({ scalars, outputs }: Launch<Buffer>): Arena {
    const { engine, kernel, group } = this;
    const { values, counters, blockBytes, scratchBytes } = this.#parameters;
    const arena = engine.arena(blockBytes + this.#threads * scratchBytes);
    arena.slots.set(values);
    if (this.#tasks > 1 || this.tiling.variant.pipelined)
      arena.words.fill(0, counters[0] / 4, counters[1] / 4);
    if (this.tiling.streams && outputs.some((output) => engine.isFresh(output)))
      arena.slots[SETTING_SLOTS.streams] = 0;
    for (let index = 0; index < scalars.length; index++) {
      writeScalar(arena.bytes, 8 * kernel.slots.scalar(index), group.scalars[index].dtype, scalars[index]);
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
    const { sweep, slots } = this.kernel;
    for (let index = 0; index < sweep.accesses.length; index++) {
      const access = sweep.accesses[index];
      if (access.kind === "index") continue;
      const buffer = (access.kind === "output" ? launch.outputs : launch.inputs)[access.operand];
      arena.slots[slots.record(index) + FIELD_SLOTS.base] = this.engine.addressOf(buffer);
    }
    arena.words[CONTROL.next / 4] = from;
    arena.words[CONTROL.limit / 4] = to;
    return executable.run(arena, this.#parameters.blockBytes, this.#parameters.scratchBytes, this.#threads);
  }

  async #runInSlices(executable: Executable, arena: Arena, launch: Launch<Buffer>): Promise<void> {
    for (let done = 0; ; ) {
      const count = Math.min(this.#sliceTasks, this.#tasks - done);
      const started = performance.now();
      const elsewhere = this.#runSlice(executable, arena, launch, done, done + count);
      if (elsewhere) await elsewhere;
      // Work on other threads does not hold up the event loop, so only an abort waits for its end.
      const fitting = (count * SLICE_MS * (elsewhere ? 8 : 1)) / Math.max(performance.now() - started, 0.01);
      this.#sliceTasks = alignUp(Math.min(fitting, 8 * this.#sliceTasks), this.#threads);
      this.#check(arena);
      done += count;
      if (done === this.#tasks) return;
      if (!elsewhere) await nextTurn();
      launch.signal?.throwIfAborted();
    }
  }

  #check({ words }: Arena): void {
    const fault = words[CONTROL.fault / 4];
    if (fault > 0)
      throw badIndexError(this.geometry.gathers.get(this.kernel.sweep.accesses[fault - 1])?.size ?? 0);
  }
}
