// Settles on an instruction set to print kernels in, by asking the processor and then running a probe.
import { OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";
import { listing } from "../jit/compile.js";
import { type Held, Loader } from "../jit/system/loader.js";
import { Pool } from "../jit/system/pool.js";
import { posix } from "../jit/system/posix.js";
import { probe } from "../jit/system/probe.js";
import type { Koffi } from "../jit/system/system.js";
import { windows } from "../jit/system/windows.js";
import type { Target } from "../jit/target.js";
import type { InstructionSet } from "../options.js";
import type { Program } from "../schedule/code.js";
import type { Generator } from "./generator.js";

/** Best first. */
const SETS: Partial<Record<string, readonly InstructionSet[]>> = { x64: ["avx512", "avx2"], arm64: ["neon"] };
/** Where its tests have been run. Elsewhere, the user has to name an instruction set. */
const TESTED = ["linux x64", "linux arm64", "win32 x64"];

/** Executors share these, and so their threads. */
let shared: Loader | undefined;
let pool: Pool | undefined;

function loaderFor(koffi: Koffi): Loader {
  const { platform } = process;
  if (platform !== "linux" && platform !== "darwin" && platform !== "win32")
    throw new Error(`it cannot load machine code on ${platform}.`);
  shared ??= new Loader(koffi, platform === "win32" ? windows(koffi) : posix(koffi, platform));
  return shared;
}

/** The machine lacks an instruction set, which is nothing to report if it has another. */
export class Unsupported extends Error {}

async function targetFor(name: InstructionSet, loader: Loader): Promise<Target> {
  // Every AArch64 processor that runs these systems has NEON.
  if (name === "neon") return (await import("../jit/arm/target.js")).NEON;
  const [{ x86 }, { detectFeatures, obstacleTo, traitsOf }] = await Promise.all([
    import("../jit/x86/target.js"),
    import("../jit/x86/features.js"),
  ]);
  const features = detectFeatures(loader, process.platform);
  const obstacle = obstacleTo(name, features);
  if (obstacle) throw new Unsupported(obstacle);
  return x86(name, process.platform, traitsOf(features));
}

export async function openMachineCode(koffi: Koffi, named: InstructionSet | undefined): Promise<Generator> {
  const { arch, platform } = process;
  const sets = SETS[arch]?.filter((name) => name === (named ?? name)) ?? [];
  if (sets.length === 0) throw new Unsupported(`it has no ${named ?? "machine code"} for ${arch}.`);
  if (!named && !TESTED.includes(`${platform} ${arch}`))
    throw new Error(
      `its machine code is untested on ${platform} ${arch}. Set instructionSet to "${sets.at(-1)}" to try it.`,
    );

  const loader = loaderFor(koffi);
  const notes: string[] = [];
  for (let index = 0; ; index++) {
    const name = sets[index];
    try {
      const target = await targetFor(name, loader);
      probe(loader, target);
      return generatorOver(loader, target, notes);
    } catch (cause) {
      if (name === sets.at(-1))
        throw new Error(`its code for ${name} cannot run: ${messageOf(cause)}.`, { cause });
      if (!(cause instanceof Unsupported))
        notes.push(`cpu:native does not use ${name}: ${messageOf(cause)}.`);
    }
  }
}

function generatorOver(loader: Loader, target: Target, notes: readonly string[]): Generator {
  function load(program: Program): Held {
    try {
      return loader.load(program, target);
    } catch (cause) {
      const message = `cpu:native could not load a kernel: ${messageOf(cause)}. Name a compiler, or use cpu:wasm.`;
      throw new OpfuseError("DEVICE", message, { cause });
    }
  }
  return {
    description: `machine code for ${target.name}`,
    notes,
    machine: target.machine,
    memory: loader,
    print: (program) => listing(program, target),
    async load(program) {
      const { address: entry, release } = load(program);
      const alone = loader.callable(entry);
      return {
        run({ address }, scratchAt, scratchBytes, threads) {
          if (threads === 1) return alone(address, address + scratchAt, 0);
          pool ??= new Pool(loader, target);
          pool.run(entry, address, address + scratchAt, scratchBytes, threads);
        },
        unload: release,
      };
    },
    cancel() {},
  };
}
