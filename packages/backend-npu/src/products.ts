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
  /** Whether its Exp can be configured to keep subnormal results. */
  readonly hasExpConfig?: boolean;
}

export interface Product {
  readonly name: string;
  readonly soc: RegExp;
  /** It has no Inf and NaN mode at all. */
  readonly saturates?: boolean;
  /** Absent where aclrtc has no target. */
  readonly vector?: VectorUnit;
  /** The operators whose manual pages say that the product does not support them. */
  readonly lacks: readonly Operator[];
  /** Whether an operator that it has cannot take tensors of these dtypes. */
  refuses?(operator: Operator, dtypes: readonly DType[]): boolean;
}

/** Of the 184 KiB that are usable, Select needs 8 left free. */
const VECTOR_2201: VectorUnit = { arch: "dav-2201", cores: 40, bufferBytes: (184 - 8) * 1024 };

const VECTOR_3510 = { arch: "dav-3510", bufferBytes: 248 * 1024, hasExpConfig: true };

const LACKING_ON_3510: readonly Operator[] = [
  "Cummax",
  "Cumprod",
  "Gather",
  "XLogYScalarOther",
  "XLogYScalarSelf",
  "XLogYTensor",
];
const LACKING_BEFORE_A2: readonly Operator[] = ["Cumprod", "Exp", "Flip", "Gather", "Log"];

const refusedBeforeA2 = (operator: Operator, dtypes: readonly DType[]): boolean =>
  dtypes.includes("bfloat16") || (operator === "Minimum" && dtypes.includes("bool"));

/** The SoC names are those of the runtime's platform files: an Ascend910B is no A2, but an Ascend910B1 is. */
const PRODUCTS: readonly Product[] = [
  {
    name: "Atlas training (910A)",
    soc: /^Ascend910(Pro|Premium)?[AB]$/,
    saturates: true,
    lacks: LACKING_BEFORE_A2,
    refuses: refusedBeforeA2,
  },
  {
    name: "Atlas inference (310P)",
    soc: /^Ascend310P/,
    saturates: true,
    lacks: [
      ...LACKING_BEFORE_A2,
      "Add",
      "Cummax",
      "Div",
      "EqTensor",
      "LtTensor",
      "Neg",
      "Sqrt",
      "Sub",
      "XLogYScalarOther",
    ],
    // Its Cast between float32 and int64 is right only within the range of int32.
    refuses: (operator, dtypes) =>
      refusedBeforeA2(operator, dtypes) ||
      (operator === "Cast" && dtypes.includes("float32") && dtypes.includes("int64")),
  },
  { name: "Atlas A2", soc: /^Ascend910B\d/, vector: VECTOR_2201, lacks: [] },
  {
    name: "Atlas A3",
    soc: /^Ascend910_93/,
    vector: VECTOR_2201,
    lacks: [],
    refuses: (operator, dtypes) => operator === "Cummax" && dtypes.includes("bfloat16"),
  },
  {
    name: "Ascend 950",
    soc: /^Ascend(950|910_95)/,
    vector: { ...VECTOR_3510, cores: 56 },
    lacks: LACKING_ON_3510,
  },
  // The operators' pages do not list it. It has the 950's architecture.
  { name: "Ascend 350", soc: /^Ascend350/, vector: { ...VECTOR_3510, cores: 28 }, lacks: LACKING_ON_3510 },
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
  Cummin: COMMON,
  Cumprod: NUMBERS,
  Cumsum: NUMBERS,
  CumsumV2: NUMBERS,
  Div: FLOATS,
  EqTensor: COMMON,
  Equal: DTYPES,
  Exp: FLOATS,
  Flip: COMMON,
  Gather: DTYPES,
  LeTensor: COMMON,
  Log: FLOATS,
  LogSumExp: NARROW_FLOATS,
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

export const accepts = ({ lacks, refuses }: Product, operator: Operator, dtypes: readonly DType[]): boolean =>
  dtypes.every((dtype) => ACCEPTED[operator].includes(dtype)) &&
  !lacks.includes(operator) &&
  !refuses?.(operator, dtypes);
