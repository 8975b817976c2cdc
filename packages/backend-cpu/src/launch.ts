// Runs a sweep's kernel for one geometry.
import { type Geometry, machineTypeOf } from "@opfuse/codegen/internal";
import type { DType, Group, Launch, Numeric } from "@opfuse/core";
import { anyOf, badIndexError, gatherNames, sizeOf } from "@opfuse/core/internal";
import type { Arena, Engine, Executable } from "./engine.js";
import { CONTROL, FIELD_SLOTS, SETTING_SLOTS } from "./schedule/block.js";
import type { Scheduled } from "./schedule/tasks.js";
import { Slices } from "./slices.js";
import { type KernelShape, Parameters } from "./tiling/parameters.js";
import type { Tiling } from "./tiling/tiling.js";

function writeScalar(bytes: DataView, offset: number, dtype: DType, value: Numeric): void {
  const type = machineTypeOf(dtype);
  if (typeof value === "bigint") bytes.setBigInt64(offset, value, true);
  else if (type === "f64") bytes.setFloat64(offset, value, true);
  else if (type === "f32") bytes.setFloat32(offset, value, true);
  else bytes.setInt32(offset, value, true);
}

export class Launcher<Buffer> {
  readonly #slices: Slices;
  readonly #parameters: Parameters;

  constructor(
    private readonly engine: Engine<Buffer>,
    private readonly group: Group,
    private readonly kernel: KernelShape,
    private readonly geometry: Geometry,
    private readonly tiling: Tiling,
    scheduled: Scheduled,
  ) {
    this.#slices = new Slices(engine, tiling.bandGroups * tiling.parts, sizeOf(group.shape));
    this.#parameters = new Parameters(kernel, geometry, tiling, scheduled, this.#slices.threads);
  }

  run(executable: Executable, launch: Launch<Buffer>): void | Promise<void> {
    const arena = this.#begin(launch);
    const runSlice = (from: number, to: number): void | Promise<void> =>
      this.#runSlice(executable, arena, launch, from, to);
    if (!this.#slices.isBrief) return this.#slices.run(runSlice, () => this.#check(arena), launch.signal);
    runSlice(0, this.#slices.tasks);
    this.#check(arena);
  }

  #begin({ scalars, outputs }: Launch<Buffer>): Arena {
    const { engine, kernel, group } = this;
    const { values, counters, blockBytes, scratchBytes } = this.#parameters;
    const arena = engine.arena(blockBytes + this.#slices.threads * scratchBytes);
    arena.slots.set(values);
    if (this.#slices.tasks > 1 || this.tiling.variant.pipelined)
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
    return executable.run(
      arena,
      this.#parameters.blockBytes,
      this.#parameters.scratchBytes,
      this.#slices.threads,
    );
  }

  #check({ words }: Arena): void {
    const fault = words[CONTROL.fault / 4];
    if (fault === 0) return;
    const size = this.geometry.gathers.get(this.kernel.sweep.accesses[fault - 1])?.size ?? 0;
    throw badIndexError(size, undefined, anyOf(gatherNames(this.group)));
  }
}
