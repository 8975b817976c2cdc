// How far a result may be from the true value, given the bounds that its backend declares.
import type { Accuracy, DType, FloatDType, Numeric } from "@opfuse/core";
import { isFloat, isHalf, rounderTo } from "@opfuse/core/internal";

type Bound = "exp" | "expHigh" | "log" | "xlogy" | "divide" | "sum";

/** An error in ULP: `rounding`, plus the given multiple of each of the backend's bounds. Empty means exact. */
export interface Tolerance extends Partial<Record<Bound | "rounding", number>> {
  /** The op's own bound on the CPU, for float32 and float64. The multiples then count only what a backend adds. */
  readonly stated?: readonly [number, number];
  /** For a result of `exp` whose argument was rounded: the error for each unit of that argument. */
  readonly perUnit?: number;
  /** A ULP is measured at no smaller magnitude than this. */
  readonly floor?: number;
  /** The same, for what is computed in float32 alone. */
  readonly float32Floor?: number;
  /** A result under this many times the smallest normal number may be zero on any backend, as it is in PyTorch. */
  readonly underflows?: number;
  /** The sign of a zero is not specified. */
  readonly eitherZero?: boolean;
}

const FORMATS = {
  float16: { epsilon: 2 ** -10, smallestNormal: 2 ** -14 },
  bfloat16: { epsilon: 2 ** -7, smallestNormal: 2 ** -126 },
  float32: { epsilon: 2 ** -23, smallestNormal: 2 ** -126 },
  float64: { epsilon: 2 ** -52, smallestNormal: 2 ** -1022 },
} as const;

function ulpAt(magnitude: number, dtype: FloatDType): number {
  const { epsilon, smallestNormal } = FORMATS[dtype];
  const binade = 2 ** Math.min(Math.floor(Math.log2(magnitude)), 1023);
  return epsilon * Math.max(binade > magnitude ? binade / 2 : binade, smallestNormal);
}

/** An operand as a backend that flushes subnormals reads it. Those of float16 are normal in float32. */
export function flushed(value: Numeric, dtype: DType): Numeric {
  const smallest = FORMATS[dtype === "float64" ? dtype : "float32"].smallestNormal;
  return isFloat(dtype) && Math.abs(value as number) < smallest ? (value as number) * 0 : value;
}

export const isExact = ({ eitherZero: _, ...errors }: Tolerance): boolean => Object.keys(errors).length === 0;

function boundsOf(accuracy: Accuracy, dtype: FloatDType): Record<Bound, number> {
  // A relative error spans the most ULP at the top of a binade.
  const sum = (2 * accuracy.sum) / FORMATS.float32.epsilon;
  if (dtype !== "float64") return { ...accuracy, sum };
  const { float64 } = accuracy;
  return { exp: float64, expHigh: float64, log: float64, xlogy: 2 * float64 + 1, divide: 0.5, sum };
}

/** What the stated bounds assume, from docs/semantics.md. */
const ASSUMED: Partial<Record<Bound, readonly [number, number]>> = {
  exp: [2, 1],
  log: [2, 1],
  divide: [0.5, 0.5],
};

function fixedUlpsOf(tolerance: Tolerance, dtype: FloatDType, accuracy: Accuracy): number {
  const { stated, rounding = 0 } = tolerance;
  const format = dtype === "float64" ? 1 : 0;
  // The truth has been rounded too: to a double, or in a fixture to a thousandth of a float32 ULP.
  let ulps = rounding + (stated?.[format] ?? 0) + [0.001, 0.5][format];
  for (const [name, bound] of Object.entries(boundsOf(accuracy, dtype)) as [Bound, number][]) {
    const counted = (stated && ASSUMED[name]?.[format]) ?? 0;
    ulps += (tolerance[name] ?? 0) * Math.max(bound - counted, 0);
  }
  return ulps;
}

/** Whether `actual` may stand for `truth`. `scale` is the size of the terms, where they may have cancelled. */
export type Judge = (actual: number, truth: number, scale?: number) => boolean;

export function judge(tolerance: Tolerance, dtype: FloatDType, accuracy: Accuracy): Judge {
  const round = rounderTo(dtype);
  const computed = isHalf(dtype) ? "float32" : dtype;
  const flushesUnder =
    (tolerance.underflows ?? Number(accuracy.flushesSubnormals)) * FORMATS[computed].smallestNormal;
  const exact = isExact(tolerance);
  const fixedUlps = fixedUlpsOf(tolerance, dtype, accuracy);
  const floor = tolerance.floor ?? (computed === "float32" ? tolerance.float32Floor : 0) ?? 0;
  const perUnit = (tolerance.perUnit ?? 0) + (tolerance.exp ?? 0) * accuracy.expPerUnit;

  return (actual, truth, scale = 0) => {
    if (Object.is(actual, round(truth))) return true;
    if (actual === 0 && truth === 0) return tolerance.eitherZero === true;
    if (actual === 0 && Math.abs(truth) < flushesUnder) return true;
    if (exact || !Number.isFinite(truth)) return false;

    const magnitude = Math.max(Math.abs(truth), scale, floor);
    if (magnitude === 0) return false;
    // Where the error of exp grows with its argument, the result tells what that argument was.
    const growth = perUnit * Math.abs(Math.log(magnitude));
    const error = (fixedUlps + growth) * ulpAt(magnitude, computed);
    if (isHalf(dtype) || !Number.isFinite(actual))
      return round(truth - error) <= actual && actual <= round(truth + error);
    return Math.abs(actual - truth) <= error;
  };
}
