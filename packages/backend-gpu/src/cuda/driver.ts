// Calls to NVIDIA's driver from this thread, for those that return at once.
import { OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";
import koffi from "koffi";
import { type Argument, type FunctionName, LIBRARY, PROTOTYPES } from "./abi.js";
import { failure } from "./status.js";

type Functions = Readonly<Record<FunctionName, (...args: unknown[]) => number>>;

/** Places a function's out-parameter among its arguments. */
export type ArgumentsAround = (out: BigUint64Array) => Argument[];

/** Kept for the life of the thread, because koffi unloads a library that nothing refers to. */
let functions: Functions;

export function loadDriver(): void {
  if (functions) return;
  try {
    const library = koffi.load(LIBRARY);
    functions = Object.fromEntries(
      PROTOTYPES.map(([name, prototype]) => [name, library.func(prototype)]),
    ) as unknown as Functions;
  } catch (cause) {
    throw new OpfuseError(
      "BACKEND_UNAVAILABLE",
      `${LIBRARY} did not load (${messageOf(cause)}). Install NVIDIA's driver, release 450 or later, ` +
        "and start a container with --gpus. The CUDA toolkit is not needed.",
      { cause },
    );
  }
}

export const statusOf = (name: FunctionName, ...args: Argument[]): number => functions[name](...args);

export function check(name: FunctionName, status: number): void {
  if (status === 0) return;
  const words = (["cuGetErrorName", "cuGetErrorString"] as const).flatMap((describe) => {
    const text = [null];
    return functions[describe](status, text) === 0 ? text : [];
  });
  throw failure(name, status, words.join(": ") || "unknown to the driver");
}

export const call = (name: FunctionName, ...args: Argument[]): void => check(name, statusOf(name, ...args));

/** For a function that writes a handle, a size or an int. Every CUDA host is little-endian, so an int reads right too. */
export function query(name: FunctionName, argumentsAround: ArgumentsAround): bigint {
  const out = new BigUint64Array(1);
  call(name, ...argumentsAround(out));
  return out[0];
}
