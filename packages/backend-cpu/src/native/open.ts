// Opens cpu:native on its own machine code, or else through a C compiler.
import { messageOf } from "@opfuse/core/internal";
import type { Engine } from "../engine.js";
import type { Koffi } from "../jit/system/system.js";
import type { CpuOptions } from "../options.js";
import { isDenied } from "./denied.js";
import { NativeEngine } from "./engine.js";
import type { Generator } from "./generator.js";
import { openMachineCode } from "./machine-code.js";
import { warnOnce } from "./warn.js";

async function importKoffi({ engine }: CpuOptions): Promise<Koffi> {
  try {
    return (await import("koffi")).default;
  } catch (cause) {
    if (isDenied(cause)) throw cause;
    const message =
      `koffi, which it needs to call native code, did not load (${messageOf(cause)}). Install koffi with its ` +
      "optional dependencies, and keep it out of any bundle (esbuild: --external:koffi).";
    if (!engine)
      warnOnce(
        "OPFUSE_NO_KOFFI",
        `opfuse uses the slower cpu:wasm, because cpu:native did not open: ${message}`,
      );
    throw new Error(message, { cause });
  }
}

async function openGenerator(options: CpuOptions, notes: string[]): Promise<Generator> {
  const koffi = await importKoffi(options);
  const throughC = async (): Promise<Generator> =>
    (await import("./toolchain.js")).Toolchain.open(koffi, options);
  if (options.compiler || options.compilerFlags) return throughC();
  try {
    return await openMachineCode(koffi, options.instructionSet);
  } catch (refusal) {
    if (options.instructionSet || isDenied(refusal)) throw refusal;
    notes.push(`cpu:native goes through C, because ${messageOf(refusal)}`);
    return throughC().catch((cause) => {
      throw isDenied(cause) ? cause : new Error(`${messageOf(refusal)} And ${messageOf(cause)}`, { cause });
    });
  }
}

export async function openNativeEngine(options: CpuOptions, threads: number): Promise<Engine<unknown>> {
  try {
    const notes: string[] = [];
    return new NativeEngine(await openGenerator(options, notes), threads, notes);
  } catch (cause) {
    if (!isDenied(cause)) throw cause;
    const remedy =
      "Deno" in globalThis ? "Run Deno with --allow-all" : "Run Node without its permission model";
    throw new Error(`it may not run native code (${messageOf(cause)}). ${remedy}, or use cpu:wasm.`, {
      cause,
    });
  }
}
