// Settles on a compiler and an instruction set, by building with them: first the runtime, and then a probe.
import { basename } from "node:path";
import { DiskCache } from "@opfuse/codegen/internal/disk-cache";
import { OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";
import type { Executable } from "../engine.js";
import type { Koffi } from "../jit/system/system.js";
import type { CpuOptions } from "../options.js";
import type { Machine, Program } from "../schedule/code.js";
import { loadLibrary } from "./cache.js";
import { Compiler, CompilerFailed, CompilerHung } from "./compiler.js";
import { isDenied } from "./denied.js";
import { findCompilers } from "./find-compilers.js";
import type { Generator } from "./generator.js";
import { ISA_NAMES, ISAS, type Isa, type IsaName } from "./isa.js";
import { printC } from "./print.js";
import { probeFor } from "./probe.js";
import { loadRuntime, type Resource, RUNTIME_FLAGS, RUNTIME_SOURCE, type Runtime } from "./runtime.js";
import { warnOnce } from "./warn.js";

/** The next plainer instruction set that a machine with this one can run. */
const PLAINER: Readonly<Record<IsaName, IsaName | undefined>> = {
  avx512: "avx2",
  avx2: "sse2",
  sse2: "portable",
  neon: "portable",
  portable: undefined,
};

/** GCC 12 may spill a word into an MMX register with no `emms`, which breaks the process's next x87 arithmetic. */
const HOST_FLAGS = process.arch === "x64" ? ["-mno-mmx"] : [];

/** What a compiler and its flags were found to build. */
interface Probed {
  readonly runtime: Runtime;
  readonly isa: IsaName;
  readonly refusals: readonly string[];
}

/** By the compiler's identity, so that executors share one runtime and its threads. */
const probed = new Map<string, Probed>();

interface LoadedKernel {
  readonly library: Resource;
  readonly entry: number;
}

function openKernel(runtime: Runtime, path: string): LoadedKernel {
  const library = runtime.open(path);
  if (!library) throw new Error(runtime.error() ?? `${path} could not be loaded.`);
  const entry = runtime.entry(library);
  if (entry) return { library, entry };
  runtime.release(library);
  throw new Error(`${path} holds no kernel.`);
}

async function probe(compiler: Compiler, cache: DiskCache, koffi: Koffi): Promise<Probed> {
  const runtime = await loadLibrary(cache, compiler, RUNTIME_SOURCE, RUNTIME_FLAGS, (path) =>
    loadRuntime(koffi, path),
  );
  const refusals: string[] = [];
  for (let isa: IsaName = ISA_NAMES[runtime.isa()]; ; ) {
    try {
      const source = printC(probeFor(ISAS[isa].machine), ISAS[isa]);
      runtime.release(
        (await loadLibrary(cache, compiler, source, [], (path) => openKernel(runtime, path))).library,
      );
      return { runtime, isa, refusals };
    } catch (error) {
      const plainer: IsaName | undefined = PLAINER[isa];
      if (!plainer || error instanceof CompilerHung) throw error;
      refusals.push(`cpu:native does not use ${isa}: ${messageOf(error)}`);
      isa = plainer;
    }
  }
}

export class Toolchain implements Generator {
  readonly description: string;
  readonly machine: Machine;

  private constructor(
    private readonly compiler: Compiler,
    private readonly cache: DiskCache,
    readonly memory: Runtime,
    private readonly isa: Isa,
    readonly notes: readonly string[],
  ) {
    this.description = `C for ${isa.name}, built by ${basename(compiler.path)}`;
    this.machine = isa.machine;
  }

  /** Tries each compiler in turn: for this very CPU and then for any, unless the user has chosen the flags. */
  static async open(koffi: Koffi, options: CpuOptions): Promise<Toolchain> {
    const { compilerFlags } = options;
    const defaults = process.arch === "x64" ? [["-march=native"], []] : [[]];
    const commands = findCompilers(options.compiler);
    if (process.platform === "win32")
      throw new Error(
        `${commands[0][0]} was found, but the runtime needs POSIX threads and dlopen. Use WSL.`,
      );
    const cache = await DiskCache.open(options.cacheDir, "so");
    /** The first attempt that failed, by what it failed with. */
    const failures = new Map<string, string>();
    for (const command of commands) {
      for (const flags of compilerFlags ? [compilerFlags] : defaults) {
        try {
          const compiler = new Compiler(command, [...flags, ...HOST_FLAGS]);
          const found = probed.get(compiler.identity) ?? (await probe(compiler, cache, koffi));
          probed.set(compiler.identity, found);
          const passedOver = [...failures].map(
            ([failure, attempt]) => `cpu:native does not use ${attempt}: ${failure}`,
          );
          const notes = [...passedOver, ...found.refusals, ...cache.notes];
          return new Toolchain(compiler, cache, found.runtime, ISAS[found.isa], notes);
        } catch (error) {
          if (isDenied(error)) throw error;
          const failure = messageOf(error);
          if (!failures.has(failure)) failures.set(failure, [basename(command[0]), ...flags].join(" "));
          if (error instanceof CompilerHung) break;
        }
      }
    }
    throw new Error([...failures.keys()].join("\n"));
  }

  print(program: Program): string {
    return printC(program, this.isa);
  }

  async load(program: Program): Promise<Executable> {
    const runtime = this.memory;
    try {
      const { library, entry } = await this.#build(this.print(program));
      return {
        run: ({ address }, scratchAt, scratchBytes, threads) =>
          runtime.run(entry, address, address + scratchAt, scratchBytes, threads),
        unload: () => runtime.release(library),
      };
    } catch (cause) {
      const message = `cpu:native could not build a kernel: ${messageOf(cause)}\nMend the compiler, or use cpu:wasm.`;
      throw new OpfuseError("DEVICE", message, { cause });
    }
  }

  cancel(): void {
    this.compiler.cancel();
  }

  /**
   * No probe can find a compiler's own bugs, which depend on the code around them. They also depend on the level of
   * optimisation, and results do not, so a kernel that fails is tried at the other levels.
   */
  async #build(source: string): Promise<LoadedKernel> {
    for (const flags of [[], ["-O2"]]) {
      try {
        return await this.#load(source, flags);
      } catch (error) {
        if (!(error instanceof CompilerFailed)) throw error;
      }
    }
    const kernel = await this.#load(source, ["-O0"]);
    warnOnce(
      "OPFUSE_UNOPTIMISED",
      `${this.compiler.path} could build a kernel only without optimisation, so it is slow. Name another compiler.`,
    );
    return kernel;
  }

  #load(source: string, flags: readonly string[]): Promise<LoadedKernel> {
    return loadLibrary(this.cache, this.compiler, source, flags, (path) => openKernel(this.memory, path));
  }
}
