// What each Ascend product can do, from CANN's operator sources and manuals.
import { DTYPES, type DType, OpfuseError } from "@opfuse/core";
import { isFloat, show } from "@opfuse/core/internal";
import type { Operator } from "./cann/abi.js";

export interface VectorUnit {
  /** For aclrtc's `--npu-arch`. */
  readonly arch: string;
  /** The fewest that any model of the product has. */
  readonly cores: number;
  /** The part of a core's on-chip buffer that a kernel may take. */
  readonly bufferBytes: number;
}

export interface Product {
  readonly name: string;
  readonly soc: RegExp;
  /** It has no Inf and NaN mode at all. */
  readonly saturates?: boolean;
  /** Absent where aclrtc has no target. */
  readonly vector?: VectorUnit;
  lacks(operator: Operator, dtype: DType): boolean;
}

/** Of the 184 KiB that are usable, Select needs 8 left free. */
const VECTOR_2201: VectorUnit = { arch: "dav-2201", cores: 40, bufferBytes: (184 - 8) * 1024 };

const PRODUCTS: readonly Product[] = [
  {
    name: "Atlas training (910A)",
    soc: /^Ascend910A/,
    saturates: true,
    lacks: (operator, dtype) => dtype === "bfloat16" || operator === "Exp",
  },
  {
    name: "Atlas inference (310P)",
    soc: /^Ascend310P/,
    saturates: true,
    lacks: (operator, dtype) =>
      dtype === "bfloat16" || ["Exp", "Cummax", "XLogYScalarOther"].includes(operator),
  },
  { name: "Atlas A2", soc: /^Ascend910B\d/, vector: VECTOR_2201, lacks: () => false },
  {
    name: "Atlas A3",
    soc: /^Ascend910_93/,
    vector: VECTOR_2201,
    lacks: (operator, dtype) => operator === "Cummax" && dtype === "bfloat16",
  },
  {
    name: "Ascend 950",
    soc: /^Ascend950/,
    vector: { arch: "dav-3510", cores: 56, bufferBytes: 248 * 1024 },
    lacks: (operator) => operator === "Cummax" || operator.startsWith("XLogY"),
  },
];

export function productOf(soc: string): Product {
  const product = PRODUCTS.find((each) => each.soc.test(soc));
  if (product) return product;
  throw new OpfuseError(
    "BACKEND_UNAVAILABLE",
    `npu: the card is ${show(soc)}, whose operators are not known. Use one of ${PRODUCTS.map(({ name }) => name).join(", ")}.`,
  );
}

const FLOATS = DTYPES.filter(isFloat);
const NUMBERS: readonly DType[] = [...FLOATS, "int8", "uint8", "int16", "int32", "int64"];
const COMMON: readonly DType[] = [...NUMBERS, "bool"];
const NARROW_FLOATS = FLOATS.filter((dtype) => dtype !== "float64");

/** The dtypes that we may hand each operator. Promotion is over by now, so float-only ops list floats alone. */
const ACCEPTED: Readonly<Record<Operator, readonly DType[]>> = {
  Abs: NUMBERS,
  Add: NUMBERS,
  Amax: COMMON,
  Amin: COMMON,
  Cast: DTYPES,
  Cummax: COMMON,
  Cumprod: NUMBERS,
  Cumsum: NUMBERS,
  Div: FLOATS,
  EqTensor: COMMON,
  Equal: DTYPES,
  Exp: FLOATS,
  Flip: COMMON,
  LeTensor: COMMON,
  Log: FLOATS,
  LtTensor: COMMON,
  Maximum: COMMON,
  Minimum: COMMON,
  Mul: COMMON,
  Muls: NUMBERS,
  Neg: FLOATS,
  ReduceSum: NUMBERS,
  Sqrt: FLOATS,
  Sub: NUMBERS,
  SWhere: DTYPES,
  XLogYScalarOther: NARROW_FLOATS,
  XLogYScalarSelf: NARROW_FLOATS,
  XLogYTensor: NARROW_FLOATS,
};

export const accepts = (product: Product, operator: Operator, dtype: DType): boolean =>
  ACCEPTED[operator].includes(dtype) && !product.lacks(operator, dtype);
