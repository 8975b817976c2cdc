// What is measured: each function, its true value, and where to look for its worst error.
import { ERROR_BOUNDS } from "@opfuse/ops/internal";
import { type Accuracy, builtins, exp, type Tensor } from "opfuse";
import { type Exact, over, times } from "./exact.js";
import * as truth from "./truths.js";

export interface Format {
  readonly dtype: "float32" | "float64";
  readonly precision: number;
  readonly maxExponent: number;
}

export interface Subject {
  readonly name: string;
  apply(...operands: Tensor[]): Tensor;
  bound(accuracy: Accuracy, format: Format): number | undefined;
  /** `result` is what was computed, for a method that needs a place to start. */
  exact(operands: number[], result: number): Exact;
  /** One point, at random. */
  draw(format: Format): number[];
  /** Where the bound is absolute: the least magnitude at which a ULP is measured. */
  floor?(x: number, format: Format): number;
}

let state = 1;
function randomWord(): number {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return state >>> 0;
}

const between = (low: number, high: number): number =>
  low + ((high - low) * (randomWord() + randomWord() / 2 ** 32)) / 2 ** 32;
const oneOf = (...choices: number[]): number => choices[randomWord() % choices.length];
const eitherSign = (x: number): number => oneOf(x, -x);
const anySize = ({ precision, maxExponent }: Format): number =>
  2 ** between(2 - maxExponent - precision, maxExponent + 0.99);
const small = (): number => eitherSign(2 ** between(-40, 0));
const positive = (format: Format): number => oneOf(anySize(format), between(0.5, 2), 1 + small() / 2);
/** The x at which exp(-x) is the least normal number. */
const reach = ({ maxExponent }: Format): number => (maxExponent - 1) * Math.LN2;
const exponent = (format: Format): number[] => [
  oneOf(between(-3, 3), small(), between(-1.06 * reach(format), reach(format) + 1.3)),
];
const angle = (format: Format): number[] => [
  eitherSign(
    oneOf(
      between(0, 7),
      2 ** between(0, 45),
      anySize(format),
      (Math.round(2 ** between(0, 45)) * Math.PI) / 2,
    ),
  ),
];

const opNamed = (name: string): Subject["apply"] => builtins.get(name) as unknown as Subject["apply"];

function approximated(
  name: keyof typeof ERROR_BOUNDS,
  exact: (...operands: number[]) => Exact,
  draw: Subject["draw"],
  more?: Partial<Subject>,
): Subject {
  return {
    name,
    apply: opNamed(name),
    bound: (_, { dtype }) => ERROR_BOUNDS[name][Number(dtype === "float64")],
    exact: (operands) => exact(...operands),
    draw,
    ...more,
  };
}

/** Where exp(-x) overflows, these give 0, as PyTorch does. */
const underflowing = (x: number, format: Format): number =>
  x < -reach(format) ? 2 ** (format.precision + 13 - format.maxExponent) : 0;

export const SUBJECTS: readonly Subject[] = [
  {
    name: "exp",
    apply: opNamed("exp"),
    bound: (accuracy, { dtype }) => (dtype === "float32" ? accuracy.exp : accuracy.float64),
    exact: ([x]) => truth.exp(x),
    draw: exponent,
  },
  {
    name: "exp, high",
    apply: (x) => exp(x, { precision: "high" }),
    bound: (accuracy, { dtype }) => (dtype === "float32" ? accuracy.expHigh : undefined),
    exact: ([x]) => truth.exp(x),
    draw: exponent,
  },
  {
    name: "log",
    apply: opNamed("log"),
    bound: (accuracy, { dtype }) => (dtype === "float32" ? accuracy.log : accuracy.float64),
    exact: ([x]) => truth.log(x),
    draw: (format) => [positive(format)],
  },
  {
    name: "xlogy",
    apply: opNamed("xlogy"),
    bound: (accuracy, { dtype }) => (dtype === "float32" ? accuracy.xlogy : 2 * accuracy.float64 + 1),
    exact: ([x, y]) => times(x, truth.log(y)),
    draw: (format) => [eitherSign(2 ** between(-64, 64)), positive(format)],
  },
  approximated("expm1", truth.expm1, exponent),
  approximated("log1p", truth.log1p, (format) => [oneOf(between(-0.999, 3), small(), anySize(format))]),
  approximated("sigmoid", truth.sigmoid, exponent, { floor: underflowing }),
  approximated("tanh", truth.tanh, () => [oneOf(between(-1, 1), between(-20, 20), small())]),
  approximated(
    "rsqrt",
    (x) => truth.pow(x, -0.5),
    (format) => [positive(format)],
  ),
  approximated("pow", truth.pow, (format) => {
    const x = oneOf(positive(format), between(1.3, 1.5));
    return [x, exponent(format)[0] / (Math.log(x) || 1)];
  }),
  approximated(
    "log2",
    (x) => over(truth.log(x), truth.log(2)),
    (format) => [positive(format)],
  ),
  approximated(
    "log10",
    (x) => over(truth.log(x), truth.log(10)),
    (format) => [positive(format)],
  ),
  approximated("sin", (x) => truth.sin(x), angle),
  approximated("cos", truth.cos, angle),
  approximated("tan", (x) => over(truth.sin(x), truth.cos(x)), angle),
  approximated(
    "atan",
    (x) => truth.atan2(x, 1),
    (format) => [oneOf(between(-3, 3), small(), anySize(format))],
  ),
  approximated("atan2", truth.atan2, (format) => [0, 1].map(() => eitherSign(positive(format)))),
  approximated("erf", truth.erf, () => [oneOf(between(-1.5, 1.5), between(0, 7), small())]),
  approximated("erfc", truth.erfc, (format) => [
    oneOf(between(-4, 4), between(0, 1.1 * Math.sqrt(reach(format))), small()),
  ]),
  approximated(
    "erfinv",
    truth.erfinv,
    ({ precision }) => [oneOf(between(-0.999, 0.999), 1 - 2 ** -between(1, precision), small() / 2)],
    {
      exact: ([x], result) => truth.erfinv(x, result),
    },
  ),
  approximated(
    "lgamma",
    truth.lgamma,
    (format) => [
      oneOf(
        between(0, 3),
        between(3, 20),
        oneOf(1, 2) + small() / 2,
        anySize(format),
        between(-20, 0),
        small(),
      ),
    ],
    {
      // The two terms of the reflection formula cancel near its zeros. This is about the size of each.
      floor: (x) => (x < 0 ? Math.max(1, -x * Math.log(1 - x)) : 0),
    },
  ),
  approximated(
    "gelu",
    (x) => times(x, 0.5, truth.erfc(over(-x, truth.ROOT_TWO))),
    (format) => [oneOf(between(-6, 6), between(-1.5 * Math.sqrt(reach(format)), 0), small())],
  ),
  approximated("silu", (x) => times(x, truth.sigmoid(x)), exponent, { floor: underflowing }),
];
