// The CPU backend over either engine: lower, tile, schedule, and keep what can be shared.
import { geometryOf, lowerStages, type Target } from "@opfuse/codegen/internal";
import type { Backend, Group, Kernel, Launch, OpKind } from "@opfuse/core";
import {
  BACKEND_CONTRACT,
  CPU_ACCURACY,
  type ExtendedLimits,
  fusesWithNothing,
  patternOf,
  routineOf,
  sameShape,
  structureKey,
  turnIfDue,
} from "@opfuse/core/internal";
import { createLRU } from "lru.min";
import { host } from "#host";
import type { Engine } from "./engine.js";
import { Executables, MAX_KERNELS } from "./executables.js";
import { type Bindings, bindingsOf, Launcher } from "./launch.js";
import { LazyKernel, ROUTINES } from "./routines/index.js";
import { Slots } from "./schedule/block.js";
import type { Machine } from "./schedule/code.js";
import { type Scheduled, schedule } from "./schedule/tasks.js";
import type { Variant } from "./schedule/variant.js";
import type { KernelShape } from "./tiling/parameters.js";
import { tile } from "./tiling/tiling.js";
import { type Workload, workloadOf } from "./tiling/workload.js";

const KINDS: readonly OpKind[] = ["map", "scan", "reduce", "gather", "arange"];
const LIMITS: Omit<ExtendedLimits, "bufferBytes" | "totalBytes"> = {
  operands: 24,
  cost: 320,
  float64: true,
  patterns: ["window", "shift", "positions", "scanBy", "reduceBy", "originsBy"],
  spanElements: 1 << 16,
  rowBytes: 4 << 20,
  totals: true,
  routines: ROUTINES,
};

export function targetOf({ fma, float16 }: Machine): Target {
  if (!float16) return { fma, float64: true };
  return {
    fma,
    float64: true,
    roundToFloat16: (b, x) => b.make({ op: "intrinsic", name: "roundToFloat16" }, "f32", [x]),
  };
}

/** A class, since an object literal with a getter takes microseconds to make, and one is made for every new size. */
class PrintableKernel<Buffer> implements Kernel<Buffer> {
  constructor(
    readonly run: Kernel<Buffer>["run"],
    readonly prepare: Kernel<Buffer>["prepare"],
    private readonly print: () => string,
  ) {}

  get source(): string {
    return this.print();
  }
}

/** What the groups of one structure share. */
interface Lowered extends KernelShape, Bindings {
  readonly structure: string;
  readonly work: Workload;
  /** The few that have been met. Spelling a key takes longer than comparing them all. */
  readonly variants: { readonly variant: Variant; readonly key: string }[];
}

function isSameVariant(a: Variant, b: Variant): boolean {
  for (const name in a) {
    const [x, y] = [a[name as keyof Variant], b[name as keyof Variant]];
    if (x !== y && !(Array.isArray(x) && Array.isArray(y) && sameShape(x, y))) return false;
  }
  return true;
}

function keyOf({ structure, variants }: Lowered, variant: Variant): string {
  const known = variants.find((each) => isSameVariant(each.variant, variant));
  if (known) return known.key;
  const key = `${structure} ${JSON.stringify(variant)}`;
  variants.push({ variant, key });
  return key;
}

export function backendOver<Buffer>(engine: Engine<Buffer>, notes: readonly string[]): Backend<Buffer> {
  const { name, description, machine, memoryBytes } = engine;
  const target = targetOf(machine);
  const structures = createLRU<string, Lowered>({ max: MAX_KERNELS });
  const schedules = createLRU<string, Scheduled>({ max: MAX_KERNELS / 8 });
  const executables = new Executables(engine);
  const runner = { engine, executables };

  function lower(group: Group, structure: string): Lowered {
    const sweep = lowerStages(group, target);
    const slots = new Slots(sweep.accesses.length, group.scalars.length);
    const { buffers, scalars } = bindingsOf({ sweep, slots }, group);
    const lowered = {
      structure,
      sweep,
      slots,
      buffers,
      scalars,
      work: workloadOf(sweep, machine),
      variants: [],
    };
    structures.set(structure, lowered);
    return lowered;
  }

  function newSchedule(key: string, { sweep, slots }: Lowered, variant: Variant): Scheduled {
    const scheduled = schedule(sweep, variant, slots, machine);
    schedules.set(key, scheduled);
    return scheduled;
  }

  function compileSweep(group: Group): Kernel<Buffer> {
    const structure = structureKey(group);
    const kernel = structures.get(structure) ?? lower(group, structure);
    const geometry = geometryOf(group, kernel.sweep);
    const tiling = tile(kernel.work, geometry, engine.threads);
    const inBricks = host.brickKernel?.(runner, kernel, geometry, tiling);
    if (inBricks) return inBricks;
    const key = keyOf(kernel, tiling.variant);
    const scheduled = (): Scheduled => schedules.get(key) ?? newSchedule(key, kernel, tiling.variant);
    let launcher: Launcher<Buffer> | undefined;

    const prepare = (): Promise<void> => executables.load(key, () => scheduled().program);
    function run(launch: Launch<Buffer>): void | Promise<void> {
      // A plan of many small kernels must let the event loop turn too.
      const turn = turnIfDue();
      return turn ? turn.then(() => start(launch)) : start(launch);
    }
    function start(launch: Launch<Buffer>): void | Promise<void> {
      const executable = executables.ready(key);
      if (!executable) return prepare().then(() => start(launch));
      launcher ??= new Launcher(engine, group, kernel, geometry, tiling, scheduled());
      return launcher.run(executable, launch);
    }
    return new PrintableKernel(run, executables.has(key) ? undefined : prepare, () =>
      engine.print(scheduled().program),
    );
  }

  return {
    contract: BACKEND_CONTRACT,
    info: { name, description, notes: [...notes, ...engine.notes], accuracy: CPU_ACCURACY },
    limits: {
      bufferBytes: memoryBytes,
      totalBytes: memoryBytes,
      thinElements: machine.vectorBytes,
      ...LIMITS,
    } as ExtendedLimits,
    supports: (node) => KINDS.includes(node.op.kind) || (patternOf(node) ?? routineOf(node)) !== undefined,
    compile: (group) =>
      fusesWithNothing(group.nodes[0]) ? new LazyKernel(runner, group, target) : compileSweep(group),
    allocate: (bytes) => engine.allocate(bytes),
    free: (buffer) => engine.free(buffer),
    write: (buffer, data) => engine.write(buffer, data),
    read: (buffer, data) => engine.read(buffer, data),
    borrow: engine.borrow?.bind(engine),
    async dispose() {
      await Promise.all([engine.dispose(), executables.unloadAll()]);
    },
  };
}
