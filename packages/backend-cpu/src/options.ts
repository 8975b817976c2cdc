import { anInteger, aText, checkOptions, oneOf } from "@opfuse/core/internal";

export interface CpuOptions {
  /** By default, `native` where it can open, else `wasm`. */
  engine?: "native" | "wasm";
  /** By default, one for each core, or fewer under a cgroup's CPU quota. */
  threads?: number;
  /** The C compiler's name or path. By default `$CC`, else the first of cc, gcc and clang that works. */
  compiler?: string;
  /** Replaces `-march=native`, to build for other vectors or with sanitizers. */
  compilerFlags?: readonly string[];
  /** Where compiled kernels are kept. By default `$OPFUSE_CACHE_DIR`, else the user's cache folder. */
  cacheDir?: string;
}

export const MAX_THREADS = 256;

export function checkCpuOptions(options: unknown): void {
  checkOptions("cpu", options, {
    engine: oneOf(["native", "wasm"]),
    threads: anInteger(1, MAX_THREADS),
    compiler: aText,
    compilerFlags: {
      expected: "a list of strings",
      accepts: (flags) => Array.isArray(flags) && flags.every(aText.accepts),
    },
    cacheDir: aText,
  });
}
