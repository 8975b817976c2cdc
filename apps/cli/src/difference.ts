// Element-by-element comparison. It runs on no backend, since a backend may be what is in doubt.
import type { DType, FloatDType, HostTensor, Numeric } from "@opfuse/core";
import { elementReader } from "@opfuse/core/internal";
import { positionOf } from "./summary.js";

/** Coarsest first. */
const GRIDS: readonly { dtype: FloatDType; fractionBits: number; minExponent: number }[] = [
  { dtype: "bfloat16", fractionBits: 7, minExponent: -126 },
  { dtype: "float16", fractionBits: 10, minExponent: -14 },
  { dtype: "float32", fractionBits: 23, minExponent: -126 },
  { dtype: "float64", fractionBits: 52, minExponent: -1022 },
];

/** How many steps of a float type lie between two finite numbers. A number between two steps counts a fraction. */
function stepsApart(a: number, b: number, { fractionBits, minExponent }: (typeof GRIDS)[number]): number {
  const exponentOf = (value: number): number => {
    const estimate = Math.floor(Math.log2(Math.abs(value)));
    return Math.max(2 ** estimate > Math.abs(value) ? estimate - 1 : estimate, minExponent);
  };
  // Counted from zero, float64's steps pass 2^53, so whole binades and the rest are subtracted apart.
  const binades = (value: number): number => Math.sign(value) * (exponentOf(value) - minExponent);
  const rest = (value: number): number => value / 2 ** (exponentOf(value) - fractionBits);
  return Math.abs((binades(a) - binades(b)) * 2 ** fractionBits + (rest(a) - rest(b)));
}

/** Exact for 64-bit integers, which a double would round. */
function distance(a: Numeric, b: Numeric): number {
  const isWhole = (value: Numeric): boolean => typeof value === "bigint" || Number.isInteger(value);
  const wide = (typeof a === "bigint" || typeof b === "bigint") && isWhole(a) && isWhole(b);
  return Math.abs(wide ? Number(BigInt(a) - BigInt(b)) : Number(a) - Number(b));
}

const UNSIGNED = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: BigUint64Array } as const;

function bitsOf({ data }: HostTensor): ArrayLike<Numeric> {
  const Unsigned = UNSIGNED[data.BYTES_PER_ELEMENT as keyof typeof UNSIGNED];
  return new Unsigned(data.buffer as ArrayBuffer, data.byteOffset, data.length);
}

export interface Tolerances {
  readonly atol?: number;
  readonly rtol?: number;
  readonly ulp?: number;
  /** Between tensors of one dtype, compares what is stored: a zero's sign and a NaN's payload count. */
  readonly bitwise?: boolean;
}

export interface Mismatch {
  readonly position: readonly number[];
  readonly got: Numeric;
  readonly want: Numeric;
  readonly error: number;
  readonly ulp: number;
  /** In hexadecimal, in a bitwise comparison */
  readonly bits?: { readonly got: string; readonly want: string };
}

export interface Difference {
  readonly elements: number;
  /** How many are not the same, within tolerance or not. */
  readonly differing: number;
  /** How many of those are beyond it. */
  readonly mismatches: number;
  readonly first?: Mismatch;
  /** The mismatch with the largest absolute error. */
  readonly worst?: Mismatch;
  /** These three cover every element, within tolerance or not. */
  readonly maxError: number;
  readonly maxRelativeError: number;
  readonly maxUlp: number;
  /** The coarser float type of the two. Between integers, one ULP is 1. */
  readonly ulpOf: DType;
}

/** NaN matches NaN, and an infinity itself. Against anything else they are infinitely wrong. */
export function differenceOf(got: HostTensor, want: HostTensor, tolerances: Tolerances): Difference {
  const { atol = 0, rtol = 0, ulp: allowedUlp = 0, bitwise } = tolerances;
  const [readGot, readWant] = [got, want].map(({ data, dtype }) => elementReader(data, dtype));
  const [gotBits, wantBits] = [got, want].map(bitsOf);
  const hex = (bits: Numeric): string =>
    `0x${bits.toString(16).padStart(2 * want.data.BYTES_PER_ELEMENT, "0")}`;
  const grid = GRIDS.find(({ dtype }) => dtype === got.dtype || dtype === want.dtype);
  const elements = want.data.length;
  let [differing, mismatches, maxError, maxRelativeError, maxUlp] = [0, 0, 0, 0, 0];
  let first: Mismatch | undefined;
  let worst: Mismatch | undefined;

  for (let index = 0; index < elements; index++) {
    const a = readGot(index);
    const b = readWant(index);
    const sameValue = a === b || (Number.isNaN(a) && Number.isNaN(b));
    if (bitwise ? gotBits[index] === wantBits[index] : sameValue) continue;
    const finite = Number.isFinite(Number(a)) && Number.isFinite(Number(b));
    const error = sameValue ? 0 : finite ? distance(a, b) : Infinity;
    // A bigint and a number may be equal too.
    if (error === 0 && !bitwise) continue;
    differing++;
    const size = finite ? Math.abs(Number(b)) : 0;
    const ulp = finite && grid ? stepsApart(Number(a), Number(b), grid) : error;
    maxError = Math.max(maxError, error);
    maxRelativeError = Math.max(maxRelativeError, error && error / size);
    maxUlp = Math.max(maxUlp, ulp);
    if (!bitwise && (error <= atol + rtol * size || (allowedUlp > 0 && ulp <= allowedUlp))) continue;
    mismatches++;
    if (worst && error <= worst.error) continue;
    const bits = bitwise ? { got: hex(gotBits[index]), want: hex(wantBits[index]) } : undefined;
    worst = { position: positionOf(index, want.shape), got: a, want: b, error, ulp, bits };
    first ??= worst;
  }
  return {
    elements,
    differing,
    mismatches,
    first,
    worst,
    maxError,
    maxRelativeError,
    maxUlp,
    ulpOf: grid?.dtype ?? want.dtype,
  };
}
