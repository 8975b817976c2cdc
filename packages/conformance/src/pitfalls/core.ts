// Pitfalls of the core ops, of errors, and of what an executor keeps between calls.
import { type DType, type Numeric, type Tensor, tensor } from "@opfuse/core";
import { isBig } from "@opfuse/core/internal";
import {
  amax,
  broadcastTo,
  cast,
  cummax,
  cumsum,
  eq,
  equal,
  exp,
  gather,
  gt,
  logcumsumexp,
  lt,
  mul,
  sum,
  transpose,
  xlogy,
} from "@opfuse/ops";
import { Mismatch } from "../compare.js";
import { noise } from "../noise.js";
import {
  type Check,
  type Elements,
  expectValues,
  fails,
  gives,
  INF,
  int32,
  NAN,
  repeated,
} from "./expect.js";

const runningMaximum =
  (make: () => Tensor, values: Elements, indices: Elements): Check =>
  async (executor) => {
    const scanned = await executor.evaluate(cummax(make(), -1));
    await expectValues(executor, scanned.values, "float32", values);
    await expectValues(executor, scanned.indices, "int32", indices);
  };

function badGather(dtype: DType, index: Numeric): Check {
  const zero = isBig(dtype) ? 0n : 0;
  return fails("SHAPE", () => gather(tensor([1, 2, 3]), 0, tensor([zero, index, zero], { dtype })));
}

const EXP = { exp: 1 };
const ROUNDS = 10_000;

export const VALUES: Record<string, Check> = {
  "NaN lost in a scan": runningMaximum(() => tensor([2, NAN, 7, NAN]), [2, NAN, NAN, NAN], [0, 1, 1, 3]),
  "wrong tie": runningMaximum(() => tensor([4, 4, 1, 4]), [4, 4, 4, 4], [0, 1, 1, 3]),
  "wrong identity": runningMaximum(() => tensor([-7, -9, -3]), [-7, -7, -3], [0, 0, 2]),
  "strides ignored": runningMaximum(
    () => transpose(tensor([1, 5, 3, 2], { shape: [2, 2] }), 0, 1),
    [1, 3, 5, 5],
    [0, 1, 0, 0],
  ),
  "empty axis": runningMaximum(() => tensor([], { shape: [3, 0] }), [], []),
  "NaN made from infinities": gives(
    () => cumsum(repeated(130, INF), 0),
    "float32",
    () => INF,
  ),
  "narrow accumulator": gives(
    () => cumsum(repeated(600, 1, "bfloat16"), 0),
    "bfloat16",
    (index) => index + 1,
  ),
  "leading -Inf": gives(() => logcumsumexp(tensor([-INF, -INF, 2]), 0), "float32", [-INF, -INF, 2]),
  "global shift": gives(() => logcumsumexp(tensor([0, 1000]), 0), "float32", [0, 1000]),
  "zero hides NaN": gives(() => xlogy(tensor([0, 0]), tensor([NAN, 0])), "float32", [NAN, 0]),
  "NaN test optimised away": gives(() => xlogy(2, tensor([NAN])), "float32", [NAN]),
  "early overflow in float16": gives(() => exp(tensor([11.0625], { dtype: "float16" })), "float16", [63744]),
  "early overflow in float32": gives(() => exp(tensor([88.5])), "float32", [2.7230878250681117e38], EXP),
  "flushed result": gives(() => exp(tensor([-100])), "float32", [3.720075976020836e-44], EXP),
  "narrow math for a wide type": gives(
    () => exp(tensor([1, 700], { dtype: "float64" })),
    "float64",
    [Math.E, 1.0142320547350045e304],
    EXP,
  ),
  "integer read as float": gives(() => exp(int32(2)), "float32", [7.38905609893065], EXP),
  "integer product through a double": gives(
    () => mul(int32(123456789), int32(987654321)),
    "int32",
    [-67153019],
  ),
  "same-storage shortcut": (executor) => {
    const x = tensor([1, NAN]);
    return expectValues(executor, equal(x, x), "bool", [0]);
  },
  "mixed types": gives(() => equal(int32(3), tensor([3])), "bool", [1]),
  "broadcast in equal": gives(() => equal(tensor([1, 1]), tensor([1])), "bool", [0]),
  "unsafe rewrite": gives(() => mul(tensor([INF, NAN, -2]), 0), "float32", [NAN, NAN, -0]),
  "rounding dropped by fusion": gives(
    () => cast(mul(repeated(1, 300, "float16"), repeated(1, 300, "float16")), "float32"),
    "float32",
    [INF],
  ),
  "number wrapped before a comparison": async (executor) => {
    const x = tensor([0, 44, 255], { dtype: "uint8" });
    await expectValues(executor, lt(x, 300), "bool", [1, 1, 1]);
    await expectValues(executor, eq(x, 300), "bool", [0, 0, 0]);
    await expectValues(executor, gt(x, -1), "bool", [1, 1, 1]);
  },
};

export const ERRORS: Record<string, Check> = {
  "32-bit offsets": fails("LIMIT", () => exp(broadcastTo(tensor(0), [70_000, 1, 65_536]))),
  "maximum of nothing": fails("SHAPE", () => amax(tensor([], { shape: [3, 0] }), 1)),
  "gather past the end": badGather("int32", 3),
  "gather far past the end": badGather("int32", 2 ** 31 - 1),
  "gather before the start": badGather("int32", -1),
  "gather index cut to 32 bits": badGather("int64", 2n ** 32n),
};

export const STATE: Record<string, Check> = {
  async "stale scalar in a cached kernel"(executor) {
    for (const s of [1.5, 2.5, 3.5]) await expectValues(executor, mul(tensor([2]), s), "float32", [2 * s]);
  },
  async "a cache entry per scalar"(executor) {
    const x = tensor([2]);
    const plans = Array.from({ length: ROUNDS }, (_, round) => executor.explain(mul(x, round / 4)));
    // Printing a kernel is slow, and a sample tells as much. It has whole numbers, fractions, 0 and 1.
    const sample = plans.filter((_, round) => round <= 4 || round % 101 === 0);
    const sources = new Set(sample.flatMap(({ kernels }) => kernels.map(({ source }) => source)));
    if (sources.size !== 1) throw new Mismatch(`${ROUNDS} scalars gave ${sources.size} kernels`);
  },
  async "one kernel twice in a plan"(executor) {
    const chain = (length: number): Tensor => mul(mul(mul(repeated(length, 2), 2), 2), -1);
    for (let round = 0; round < 2; round++)
      for (const result of await executor.evaluate([chain(5), chain(6)]))
        await expectValues(executor, result, "float32", () => -8);
  },
  "aliased input"(executor) {
    const ones = new Float32Array([1, 1]);
    const y = mul(tensor(ones), 2);
    ones[0] = 9;
    return expectValues(executor, y, "float32", [2, 2]);
  },
  async "early exit from equal"(executor) {
    for (const length of [1, 17, 1025, 70_001]) {
      const a = repeated(length, 1);
      await expectValues(executor, equal(a, repeated(length, 1)), "bool", [1]);
      for (const at of [0, length >> 1, length - 1])
        await expectValues(executor, equal(a, tensor((a.data as Float32Array).with(at, 2))), "bool", [0]);
    }
  },
};

/** These take seconds on a slow device. */
export const LARGE: Record<string, Check> = {
  "deep graph"(executor) {
    let x: Tensor = tensor([1]);
    for (let step = 0; step < 100_000; step++) x = mul(x, -1);
    return expectValues(executor, x, "float32", [1]);
  },
  async "leak on readback"(executor) {
    const doubled = mul(tensor([1, 2]), 2);
    let settled = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const resident = await executor.evaluate(doubled, { resident: true });
      await resident.read();
      resident.dispose();
      const { liveBytes, pooledBytes } = executor.memory();
      settled ||= liveBytes + pooledBytes;
      if (liveBytes + pooledBytes > settled)
        throw new Mismatch(`memory grew past ${settled} bytes in round ${round}`);
    }
  },
  "dispatch limit": runningMaximum(
    () => tensor(new Float32Array(140_000).fill(1), { shape: [70_000, 2] }),
    () => 1,
    (index) => index % 2,
  ),
  "binding size": gives(
    () => exp(tensor(new Float32Array(2 ** 25 + 1), { copy: false })),
    "float32",
    () => 1,
    EXP,
  ),
  async "drift in a long sum"(executor) {
    const terms = new Float32Array(2 ** 20 + 3).map((_, index) => noise(index));
    let total = 0;
    const totals = Float64Array.from(terms, (term) => (total += term));
    await expectValues(executor, sum(tensor(terms)), "float32", [total], { sum: 1 });
    await expectValues(executor, cumsum(tensor(terms), 0), "float32", (index) => totals[index], { sum: 1 });
  },
};
