// One run of a routine: its operands, its workspace, and the launch of each phase.
import type { Launch, TypedArray } from "@opfuse/core";
import { bytesPerElement, type Lines, turnIfDue } from "@opfuse/core/internal";
import type { Engine } from "../../engine.js";
import type { Executables } from "../../executables.js";
import { Quotas } from "../../quotas.js";
import { alignUp, CONTROL } from "../../schedule/block.js";
import { Slices } from "../../slices.js";
import { FIRST_PARAMETER_SLOT, type Phase } from "./phase.js";

/** A place in a buffer. Its address is asked for before each slice, since a borrowed array may be gone by then. */
export class Memory {
  constructor(readonly address: () => number) {}

  at(bytes: number): Memory {
    return new Memory(() => this.address() + bytes);
  }
}

/** An array is a table for the tasks to share. It is copied in before the phase and out after it, so keep it small. */
export type Argument = number | Memory | TypedArray;

export interface Work {
  readonly tasks: number;
  /** What all the tasks cost, in elements of a plain sweep. It sets the number of threads and the first slice. */
  readonly elements: number;
  /** For each thread. It holds anything when a task starts. */
  readonly scratchBytes?: number;
  /** What to throw if a task calls `fault`. */
  readonly fault?: () => Error;
  /** For work that is the same in every run, and so need learn only once how long its tasks take. */
  readonly slices?: Slices;
}

/** What the runs of one backend share. */
export interface Runner {
  readonly engine: Engine<unknown>;
  readonly executables: Executables;
}

const ALLOCATION_GRAIN = 256;

const bytesOf = (array: ArrayBufferView): Uint8Array =>
  new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

export class RoutineRun {
  readonly #workspaces: unknown[] = [];

  constructor(
    private readonly runner: Runner,
    readonly launch: Launch<unknown>,
  ) {}

  /** Such an output is not worth streaming. */
  get hasFreshOutput(): boolean {
    return this.launch.outputs.some((output) => this.runner.engine.isFresh(output));
  }

  /** The first element of an operand. */
  input(operand: Pick<Lines, "buffer" | "dtype" | "offset">): Memory {
    return this.#in(this.launch.inputs[operand.buffer]).at(operand.offset * bytesPerElement(operand.dtype));
  }

  output(operand: Pick<Lines, "buffer" | "dtype" | "offset">): Memory {
    return this.#in(this.launch.outputs[operand.buffer]).at(operand.offset * bytesPerElement(operand.dtype));
  }

  /** Memory for the phases to share. It holds anything at first, and lasts until the run ends, however it does. */
  workspace(bytes: number): Memory {
    const buffer = this.runner.engine.allocate(alignUp(Math.max(bytes, 1), ALLOCATION_GRAIN));
    this.#workspaces.push(buffer);
    return this.#in(buffer);
  }

  release(): void {
    for (const buffer of this.#workspaces.splice(0)) this.runner.engine.free(buffer);
  }

  #in(buffer: unknown): Memory {
    return new Memory(() => this.runner.engine.addressOf(buffer));
  }

  /** Runs all the tasks of a phase. Await it before the next. */
  async phase<Name extends string>(
    phase: Phase<Name>,
    work: Work,
    args: Readonly<Record<Name, Argument>>,
  ): Promise<void> {
    const { engine, executables } = this.runner;
    if (work.tasks === 0) return;
    await turnIfDue();
    let executable = executables.ready(phase.key);
    for (; !executable; executable = executables.ready(phase.key))
      await executables.load(phase.key, () => phase.program(engine.machine));
    this.launch.signal?.throwIfAborted();

    const values = phase.parameters.map((name) => args[name]);
    const slices = work.slices ?? new Slices(engine, work.tasks, Math.max(work.elements, 1));
    let blockBytes = alignUp(8 * (FIRST_PARAMETER_SLOT + values.length));
    const tablesAt = values.map((value) => {
      const at = blockBytes;
      if (ArrayBuffer.isView(value)) blockBytes += alignUp(value.byteLength);
      return at;
    });
    const quotas = new Quotas(slices.threads, blockBytes, alignUp(work.scratchBytes ?? 0));
    const arena = engine.arena(quotas.arenaBytes);
    const eachTable = (copy: (table: Uint8Array, inBlock: Uint8Array) => void): void => {
      for (const [index, value] of values.entries()) {
        if (!ArrayBuffer.isView(value)) continue;
        const at = tablesAt[index];
        copy(bytesOf(value), bytesOf(arena.bytes).subarray(at, at + value.byteLength));
      }
    };
    const runSlice = (from: number, to: number): void | Promise<void> => {
      for (const [index, value] of values.entries()) {
        const place = value instanceof Memory ? value.address() : arena.address + tablesAt[index];
        arena.slots[FIRST_PARAMETER_SLOT + index] = typeof value === "number" ? value : place;
      }
      return quotas.run(executable, arena, from, to);
    };
    const check = (): void => {
      if (work.fault && arena.words[CONTROL.fault / 4]) throw work.fault();
    };

    arena.slots.fill(0, 0, FIRST_PARAMETER_SLOT);
    eachTable((table, inBlock) => inBlock.set(table));
    await slices.run(runSlice, check, this.launch.signal);
    eachTable((table, inBlock) => table.set(inBlock));
  }
}
