import { OpfuseError } from "@opfuse/core";
import { anInteger, aText, checkOptions, oneOf } from "@opfuse/core/internal";

const INSTRUCTION_SETS = ["avx2", "avx512", "neon"] as const;
export type InstructionSet = (typeof INSTRUCTION_SETS)[number];

export interface CpuOptions {
  /** By default, `native` where it can open, else `wasm`. */
  engine?: "native" | "wasm";
  /** By default, one for each core, or fewer under a cgroup's CPU quota. */
  threads?: number;
  /** What machine code is written in. By default the widest that the machine has. macOS needs it named. */
  instructionSet?: "avx2" | "avx512" | "neon";
  /** Builds kernels with this C compiler. Where C is needed anyway: `$CC`, else the first of cc, gcc and clang that works. */
  compiler?: string;
  /** Builds kernels as C, with these in place of `-march=native`: for other vectors or with sanitizers. */
  compilerFlags?: readonly string[];
  /** Where kernels built from C are kept. By default `$OPFUSE_CACHE_DIR`, else the user's cache folder. */
  cacheDir?: string;
}

export const MAX_THREADS = 256;

export function checkCpuOptions(options: CpuOptions): void {
  checkOptions("cpu", options, {
    engine: oneOf(["native", "wasm"]),
    threads: anInteger(1, MAX_THREADS),
    instructionSet: oneOf(INSTRUCTION_SETS),
    compiler: aText,
    compilerFlags: {
      expected: "a list of strings",
      accepts: (flags) => Array.isArray(flags) && flags.every(aText.accepts),
    },
    cacheDir: aText,
  });
  if (options.instructionSet && (options.compiler || options.compilerFlags)) {
    throw new OpfuseError(
      "CONFIG",
      "cpu: instructionSet is for machine code, and compiler and compilerFlags ask for C. Leave one out: C takes its vectors from compilerFlags.",
    );
  }
}
