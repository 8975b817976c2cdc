// A quad is four neighbouring elements, moved as one value: for 32-bit types, the widest load that a GPU has.
import { machineTypeOf } from "@opfuse/codegen/internal";
import type { DType } from "@opfuse/core";
import { bytesPerElement, isSigned } from "@opfuse/core/internal";
import { TYPES } from "./scope.js";

interface Format {
  readonly type: string;
  /** Element `n` of a quad, where `as` is the WGSL type of the element. */
  element(quad: string, n: number, as: string, signed: boolean): string;
  quad(elements: readonly string[]): string;
}

function field(word: string, offset: number, width: number, signed: boolean): string {
  const extract = (from: string): string => `extractBits(${from}, ${offset}u, ${width}u)`;
  return signed ? extract(`bitcast<i32>(${word})`) : `i32(${extract(word)})`;
}

function word(fields: readonly string[]): string {
  const width = 32 / fields.length;
  return fields
    .map((value, n) => `((bitcast<u32>(${value}) & ${2 ** width - 1}u) << ${n * width}u)`)
    .join(" | ");
}

/** By the bytes of an element. */
const FORMATS: Readonly<Record<number, Format>> = {
  1: { type: "u32", element: (quad, n, _, signed) => field(quad, 8 * n, 8, signed), quad: word },
  2: {
    type: "vec2u",
    element: (quad, n, _, signed) => field(`${quad}[${n >> 1}]`, 16 * (n & 1), 16, signed),
    quad: ([a, b, c, d]) => `vec2u(${word([a, b])}, ${word([c, d])})`,
  },
  4: {
    type: "vec4u",
    element: (quad, n, as) => `bitcast<${as}>(${quad}[${n}])`,
    quad: (elements) => `bitcast<vec4u>(vec4(${elements.join(", ")}))`,
  },
  8: {
    type: "array<vec4u, 2>",
    element: (quad, n) => `${quad}[${n >> 1}].${n & 1 ? "zw" : "xy"}`,
    quad: ([a, b, c, d]) => `array(vec4u(${a}, ${b}), vec4u(${c}, ${d}))`,
  },
};

const formatOf = (dtype: DType): Format => FORMATS[bytesPerElement(dtype)];

/** The WGSL type of an element once it is loaded. */
export const loadedType = (dtype: DType): string =>
  bytesPerElement(dtype) < 4 ? "i32" : TYPES[machineTypeOf(dtype)];

export const quadType = (dtype: DType): string => formatOf(dtype).type;

export const joinQuad = (dtype: DType, elements: readonly string[]): string => formatOf(dtype).quad(elements);

export const splitQuad = (dtype: DType, quad: string): string[] =>
  [0, 1, 2, 3].map((n) => formatOf(dtype).element(quad, n, loadedType(dtype), isSigned(dtype)));
