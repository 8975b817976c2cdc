// How far a result may be from the true value, given the bounds that its backend declares.
import type { Accuracy, DType, FloatDType, Numeric } from "@opfuse/core";
import { isFloat, isHalf, rounderTo } from "@opfuse/core/internal";

type Bound = "exp" | "expHigh" | "log" | "xlogy" | "divide" | "sum";

/** An error in ULP: `rounding`, plus the given multiple of each of the backend's bounds. Empty means exact. */
export interface Tolerance extends Partial<Record<Bound | "rounding", number>> {
  /** A ULP is measured at no smaller magnitude than this. */
  readonly floor?: number;
  /** A subnormal result may be zero on any backend, as it is in PyTorch. */
  readonly underflows?: boolean;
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

/** Whether `actual` may stand for `truth`. `scale` is the size of the terms, where they may have cancelled. */
export type Judge = (actual: number, truth: number, scale?: number) => boolean;

export function judge(tolerance: Tolerance, dtype: FloatDType, accuracy: Accuracy): Judge {
  const round = rounderTo(dtype);
  const computed = isHalf(dtype) ? "float32" : dtype;
  const mayFlush = accuracy.flushesSubnormals || tolerance.underflows;
  const exact = isExact(tolerance);
  // The truth has been rounded too: to a double, or in a fixture to a thousandth of a float32 ULP.
  const fixedUlps = Object.entries(boundsOf(accuracy, dtype)).reduce(
    (total, [name, bound]) => total + (tolerance[name as Bound] ?? 0) * Number(bound),
    (tolerance.rounding ?? 0) + (dtype === "float64" ? 0.5 : 0.001),
  );

  return (actual, truth, scale = 0) => {
    if (Object.is(actual, round(truth))) return true;
    if (actual === 0 && truth === 0) return tolerance.eitherZero === true;
    if (actual === 0 && mayFlush && Math.abs(truth) < FORMATS[computed].smallestNormal) return true;
    if (exact || !Number.isFinite(truth)) return false;

    const magnitude = Math.max(Math.abs(truth), scale, tolerance.floor ?? 0);
    if (magnitude === 0) return false;
    // Where the error of exp grows with its argument, the result tells what that argument was.
    const growth = (tolerance.exp ?? 0) * accuracy.expPerUnit * Math.abs(Math.log(magnitude));
    const error = (fixedUlps + growth) * ulpAt(magnitude, computed);
    if (isHalf(dtype) || !Number.isFinite(actual))
      return round(truth - error) <= actual && actual <= round(truth + error);
    return Math.abs(actual - truth) <= error;
  };
}
