// The words in which pitfalls are written.
import { type DType, type HostTensor, type Numeric, OpfuseError, type Tensor, tensor } from "@opfuse/core";
import { messageOf, sizeOf } from "@opfuse/core/internal";
import type { Executor } from "@opfuse/executor";
import { mul } from "@opfuse/ops";
import { type ConformanceCase, hasCode } from "../case.js";
import { checkClose, Mismatch } from "../compare.js";
import { toleranceOf } from "../entries.js";
import type { Tolerance } from "../tolerance.js";

export const [INF, NAN] = [Infinity, Number.NaN];

/** The elements in row-major order, or a function of their index. */
export type Elements = readonly Numeric[] | ((index: number) => Numeric);

export async function expectValues(
  executor: Executor,
  x: Tensor,
  dtype: DType,
  elements: Elements,
  tolerance: Tolerance = {},
): Promise<void> {
  const isList = typeof elements !== "function";
  const at = isList ? (index: number) => elements[index] : elements;
  const shape = isList && elements.length !== sizeOf(x.shape) ? [elements.length] : x.shape;
  checkClose(
    "result",
    await executor.evaluate(x),
    { dtype, shape, at },
    tolerance,
    executor.backend.accuracy,
  );
}

export type Check = ConformanceCase["run"];

export const gives =
  (make: () => Tensor, dtype: DType, elements: Elements, tolerance?: Tolerance): Check =>
  (executor) =>
    expectValues(executor, make(), dtype, elements, tolerance);

export const repeated = (length: number, value: number, dtype: DType = "float32"): HostTensor =>
  tensor(new Float32Array(length).fill(value), { dtype });
export const int32 = (...values: number[]): HostTensor => tensor(values, { dtype: "int32" });
export const float64 = (...values: number[]): HostTensor => tensor(values, { dtype: "float64" });

/** Takes the tolerance of the op that `make` ends in. */
export const givesNearly = (op: string, make: () => Tensor, dtype: DType, elements: Elements): Check =>
  gives(make, dtype, elements, toleranceOf({ op, args: [] }));

/** For what opfuse's own backends promise and the contract does not ask. A backend that differs skips the case. */
export const beyondTheContract =
  (check: Check): Check =>
  async (executor) => {
    try {
      await check(executor);
    } catch (cause) {
      if (!(cause instanceof Mismatch)) throw cause;
      throw new OpfuseError("UNSUPPORTED", `${cause.message}. Backend contract 1 allows this.`, { cause });
    }
  };

export const allOf =
  (...checks: Check[]): Check =>
  async (executor) => {
    for (const check of checks) await check(executor);
  };

/** Makes a case for each dtype, so that a backend without float64 still has one. */
export function inBothWidths(
  checks: (of: (...values: number[]) => HostTensor, dtype: DType) => Record<string, Check>,
): Record<string, Check> {
  const entries = (["float32", "float64"] as const).flatMap((dtype) =>
    Object.entries(checks((...values) => tensor(values, { dtype }), dtype)).map(([name, check]) => [
      `${name}, in ${dtype}`,
      check,
    ]),
  );
  return Object.fromEntries(entries);
}

export const fails =
  (code: string, make: () => Tensor): Check =>
  async (executor) => {
    const before = executor.memory().liveBytes;
    const error = await (async () => executor.evaluate(make()))().then(
      () => "no error",
      (thrown: unknown) => thrown,
    );
    if (hasCode(error, "UNSUPPORTED")) throw error;
    if (!hasCode(error, code)) throw new Mismatch(`expected a ${code} error, got: ${messageOf(error)}`);
    if (executor.memory().liveBytes > before) throw new Mismatch("the failed run kept memory");
    await expectValues(executor, mul(tensor([2]), 3), "float32", [6]);
  };
