// Finds CANN and calls it. Its context and its last error are thread-local, so every call is a synchronous one.
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";
import koffi, { type LibraryHandle } from "koffi";
import { type Component, type FunctionName, type Handle, PROTOTYPES } from "./abi.js";
import { failure } from "./status.js";

const DEFAULT_HOMES = ["/usr/local/Ascend/cann", "/usr/local/Ascend/ascend-toolkit/latest"];

/** Current names first. Operators may also be in any other `libopapi_*.so`. */
const FILES: Readonly<Record<Component, readonly string[]>> = {
  runtime: ["libacl_rt.so", "libascendcl.so"],
  descriptors: ["libnnopbase.so"],
  operators: ["libopapi_math.so", "libopapi.so", "libaclnn_math.so"],
  compiler: ["libacl_rtc.so"],
};

const INSTALL =
  "Install the Ascend driver and Huawei's CANN toolkit with its operator package, and source its set_env.sh " +
  "(which sets ASCEND_HOME_PATH and LD_LIBRARY_PATH) before starting Node.";

type Foreign = (...args: unknown[]) => unknown;

/** One installation. Libraries load, and symbols resolve, when first asked for. */
export class Cann {
  readonly #libraries = new Map<string, LibraryHandle | Error>();
  readonly #functions = new Map<FunctionName, Foreign | undefined>();
  readonly #present: readonly string[];

  constructor(readonly directory: string) {
    this.#present = readdirSync(directory).sort();
  }

  has(name: FunctionName): boolean {
    return this.#resolve(name) !== undefined;
  }

  /** Where a function that `has` denies was looked for, and what was found there. */
  whyMissing(name: FunctionName): string {
    const tried = this.#filesFor(name).map((file) => {
      const library = this.#libraries.get(file);
      if (library instanceof Error) return `${file} does not load (${library.message})`;
      return `${file} ${library ? "lacks it" : "is absent"}`;
    });
    return `${name} was not found in ${this.directory}: ${tried.join(", ")}`;
  }

  /** Returns whatever the function does. */
  invoke(name: FunctionName, ...args: unknown[]): unknown {
    const foreign = this.#resolve(name);
    if (foreign) return foreign(...args);
    throw new OpfuseError("DEVICE", `npu: ${this.whyMissing(name)}. ${INSTALL}`);
  }

  /** For a function that returns a status. */
  call(name: FunctionName, ...args: unknown[]): void {
    const status = this.invoke(name, ...args) as number;
    if (status !== 0) throw this.failure(name, status);
  }

  /** For a function that returns a handle. */
  create(name: FunctionName, ...args: unknown[]): Handle {
    const handle = this.invoke(name, ...args) as Handle | null;
    if (handle) return handle;
    throw this.failure(name);
  }

  /** For a function that writes a handle, a size or an enum to the out-parameter that `argsAround` places. */
  query(name: FunctionName, argsAround: (out: BigUint64Array) => unknown[]): bigint {
    // Every Ascend host is little-endian, so a 32-bit answer reads right too.
    const out = new BigUint64Array(1);
    this.call(name, ...argsAround(out));
    return out[0];
  }

  failure(name: FunctionName, status?: number): OpfuseError {
    return failure(name, status, this.invoke("aclGetRecentErrMsg") as string | null);
  }

  #filesFor(name: FunctionName): string[] {
    const { component } = PROTOTYPES[name];
    const split =
      component === "operators" ? this.#present.filter((file) => /^libopapi_.+\.so$/.test(file)) : [];
    return [...new Set([...FILES[component], ...split])];
  }

  #resolve(name: FunctionName): Foreign | undefined {
    if (!this.#functions.has(name)) this.#functions.set(name, this.#search(name));
    return this.#functions.get(name);
  }

  #search(name: FunctionName): Foreign | undefined {
    const { result, parameters } = PROTOTYPES[name];
    for (const file of this.#filesFor(name).filter((each) => this.#present.includes(each))) {
      const library = this.#load(file);
      if (!(library instanceof Error) && defines(library, name))
        return library.func(`${result} ${name}(${parameters})`);
    }
    return undefined;
  }

  #load(file: string): LibraryHandle | Error {
    let library = this.#libraries.get(file);
    try {
      library ??= koffi.load(join(this.directory, file), { lazy: true });
    } catch (error) {
      library = new Error(messageOf(error));
    }
    this.#libraries.set(file, library);
    return library;
  }
}

function defines(library: LibraryHandle, name: string): boolean {
  try {
    return Boolean(library.symbol(name));
  } catch {
    return false;
  }
}

/** Kept for the life of the process, because koffi unloads a library that nothing refers to. */
const installations = new Map<string, Cann>();

export function findCann(): Cann {
  const home = process.env.ASCEND_HOME_PATH;
  const directories = (home ? [home] : DEFAULT_HOMES).map((each) => resolve(each, "lib64"));
  const directory = directories.find((each) => existsSync(each));
  if (!directory) {
    const files = Object.values(FILES).map((names) => names.join(" or "));
    throw new OpfuseError(
      "BACKEND_UNAVAILABLE",
      `CANN was not found: ASCEND_HOME_PATH is ${home ? "set" : "not set"}, and there is no ` +
        `${directories.join(" or ")} to hold ${files.join(", ")}. ${INSTALL}`,
    );
  }
  const cann = installations.get(directory) ?? new Cann(directory);
  installations.set(directory, cann);
  const missing = (["aclInit", "aclCreateTensor", "aclnnCast"] as const).find((name) => !cann.has(name));
  if (missing) throw new OpfuseError("BACKEND_UNAVAILABLE", `${cann.whyMissing(missing)}. ${INSTALL}`);
  return cann;
}
