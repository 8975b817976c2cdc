// Runs a sweep's kernel for one geometry.
import { type Geometry, type MachineType, machineTypeOf } from "@opfuse/codegen/internal";
import type { Group, Launch, Numeric } from "@opfuse/core";
import { anyOf, badIndexError, gatherNames, sizeOf } from "@opfuse/core/internal";
import type { Arena, Engine, Executable } from "./engine.js";
import { Quotas } from "./quotas.js";
import { CONTROL, FIELD_SLOTS, SETTING_SLOTS } from "./schedule/block.js";
import type { Scheduled } from "./schedule/tasks.js";
import { Slices } from "./slices.js";
import { type KernelShape, Parameters } from "./tiling/parameters.js";
import type { Tiling } from "./tiling/tiling.js";

/** Where in the block a launch's buffers and numbers go, whatever the sizes. */
export interface Bindings {
  readonly buffers: readonly {
    readonly slot: number;
    readonly isOutput: boolean;
    readonly operand: number;
  }[];
  readonly scalars: readonly { readonly offset: number; readonly type: MachineType }[];
}

export const bindingsOf = ({ sweep, slots }: KernelShape, { scalars }: Group): Bindings => ({
  buffers: sweep.accesses.flatMap((access, index) =>
    access.kind === "index"
      ? []
      : {
          slot: slots.record(index) + FIELD_SLOTS.base,
          isOutput: access.kind === "output",
          operand: access.operand,
        },
  ),
  scalars: scalars.map(({ dtype }, index) => ({
    offset: 8 * slots.scalar(index),
    type: machineTypeOf(dtype),
  })),
});

export function writeScalar(
  bytes: DataView,
  { offset, type }: Bindings["scalars"][number],
  value: Numeric,
): void {
  if (typeof value === "bigint") bytes.setBigInt64(offset, value, true);
  else if (type === "f64") bytes.setFloat64(offset, value, true);
  else if (type === "f32") bytes.setFloat32(offset, value, true);
  else bytes.setInt32(offset, value, true);
}

export class Launcher<Buffer> {
  readonly #slices: Slices;
  readonly #parameters: Parameters;
  readonly #quotas: Quotas;

  constructor(
    private readonly engine: Engine<Buffer>,
    private readonly group: Group,
    private readonly kernel: KernelShape & Bindings,
    private readonly geometry: Geometry,
    private readonly tiling: Tiling,
    scheduled: Scheduled,
  ) {
    this.#slices = new Slices(engine, tiling.tasks.bandGroups * tiling.tasks.parts, sizeOf(group.shape));
    this.#parameters = new Parameters(kernel, geometry, tiling, scheduled, this.#slices.threads);
    const { blockBytes, scratchBytes } = this.#parameters;
    this.#quotas = new Quotas(this.#slices.threads, blockBytes, scratchBytes, tiling.variant.pipelined);
  }

  run(executable: Executable, launch: Launch<Buffer>): void | Promise<void> {
    const arena = this.#begin(launch);
    const slices = this.#slices;
    if (!slices.isBrief) {
      return slices.run(
        (from, to) => this.#runSlice(executable, arena, launch, from, to),
        () => this.#check(arena),
        launch.signal,
      );
    }
    this.#runSlice(executable, arena, launch, 0, slices.tasks);
    this.#check(arena);
  }

  #begin({ scalars, outputs }: Launch<Buffer>): Arena {
    const { engine, kernel } = this;
    const { values, counters } = this.#parameters;
    const arena = engine.arena(this.#quotas.arenaBytes);
    arena.slots.set(values);
    if (this.#slices.tasks > 1 || this.tiling.variant.pipelined)
      arena.words.fill(0, counters[0] / 4, counters[1] / 4);
    if (this.tiling.streams && outputs.some((output) => engine.isFresh(output)))
      arena.slots[SETTING_SLOTS.streams] = 0;
    for (let index = 0; index < scalars.length; index++)
      writeScalar(arena.bytes, kernel.scalars[index], scalars[index]);
    return arena;
  }

  #runSlice(
    executable: Executable,
    arena: Arena,
    launch: Launch<Buffer>,
    from: number,
    to: number,
  ): void | Promise<void> {
    for (const { slot, isOutput, operand } of this.kernel.buffers)
      arena.slots[slot] = this.engine.addressOf((isOutput ? launch.outputs : launch.inputs)[operand]);
    return this.#quotas.run(executable, arena, from, to);
  }

  #check({ words }: Arena): void {
    const fault = words[CONTROL.fault / 4];
    if (fault === 0) return;
    const size = this.geometry.gathers.get(this.kernel.sweep.accesses[fault - 1])?.size ?? 0;
    throw badIndexError(size, undefined, anyOf(gatherNames(this.group)));
  }
}
