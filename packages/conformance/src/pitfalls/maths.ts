// Pitfalls of elementwise functions and of draws. The values are mpmath's, or exact.
import { type Tensor, tensor } from "@opfuse/core";
import {
  all,
  allclose,
  cos,
  erf,
  floorDivide,
  isfinite,
  le,
  lgamma,
  lt,
  pow,
  rand,
  randn,
  remainder,
  sin,
  slice,
  tanh,
} from "@opfuse/ops";
import { toleranceOf } from "../entries.js";
import { allOf, beyondTheContract, type Check, gives, givesNearly, INF, int32, NAN } from "./expect.js";

const holds = (make: () => Tensor): Check => gives(() => all(make()), "bool", [1]);

const HUGE_ANGLES = [3e9, 5e20];
const LOWEST = -(2 ** 31);

export const MATHS: Record<string, Check> = {
  "remainder through a quotient": gives(
    () => remainder(tensor([3e10, 1e38, 2.5, -2.5]), tensor([13, 0.003, INF, INF])),
    "float32",
    [6, 0.0008442029356956482, 2.5, INF],
  ),
  "integer division traps": allOf(
    gives(() => remainder(int32(LOWEST, 7, LOWEST), int32(-1, 0, 0)), "int32", [0, 0, 0]),
    gives(() => floorDivide(int32(LOWEST, 7, LOWEST), int32(-1, 0, 0)), "int32", [LOWEST, 0, 0]),
  ),
  "pow by exp and log": gives(
    () => pow(tensor([-2, 1, NAN, -1]), tensor([3, NAN, 0, INF])),
    "float32",
    [-8, 1, 1, 1],
  ),
  "range reduction": allOf(
    givesNearly("sin", () => sin(tensor(HUGE_ANGLES)), "float32", [0.9870048864743554, -0.4257248402143963]),
    givesNearly(
      "cos",
      () => cos(tensor(HUGE_ANGLES)),
      "float32",
      [-0.16069024262768705, -0.9048526733255678],
    ),
  ),
  "erf passes 1": allOf(
    givesNearly(
      "erf",
      () => erf(tensor([3.875, 1e-10])),
      "float32",
      [0.999999957486056, 1.1283791821609903e-10],
    ),
    holds(() => le(erf(tensor(Array.from({ length: 512 }, (_, step) => 3.5 + step / 512))), 1)),
  ),
  "lgamma cancels near its zeros": gives(
    () => lgamma(tensor([1, 1 + 2 ** -12, 2 - 2 ** -12, 2])),
    "float32",
    [0, -0.00014087277616326634, -0.00010319961029799209, 0],
    { ...toleranceOf({ op: "lgamma", args: [] }), floor: 0 },
  ),
  "a rising function falls": beyondTheContract(
    holds(() => {
      const rising = tanh(tensor([8.66441, 8.66442]));
      return le(slice(rising, 0, { stop: 1 }), slice(rising, 0, { start: 1 }));
    }),
  ),
  "integers pass through float32": gives(
    () => allclose(int32(20_000_001), int32(20_000_000), { rtol: 0, atol: 0 }),
    "bool",
    [0],
  ),
};

export const LARGE_DRAWS: Record<string, Check> = {
  "a draw rounds up to 1": allOf(
    ...(["float16", "bfloat16"] as const).flatMap((dtype) => [
      holds(() => lt(rand([1_000_000], { seed: 1, dtype }), 1)),
      holds(() => isfinite(randn([1_000_000], { seed: 1, dtype }))),
    ]),
  ),
};
