// Four neighbouring elements as one WGSL value: for 32-bit types, the widest load that a GPU has.
import type { DType } from "@opfuse/core";
import { bytesPerElement, isSigned } from "@opfuse/core/internal";
import { loadedType } from "../../shader/memory.js";
import { TYPES } from "./types.js";

interface Format {
  readonly type: string;
  /** Element `n` of a vec4, where `as` is the WGSL type of the element. */
  element(vec4: string, n: number, as: string, signed: boolean): string;
  join(elements: readonly string[]): string;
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
  1: { type: "u32", element: (vec4, n, _, signed) => field(vec4, 8 * n, 8, signed), join: word },
  2: {
    type: "vec2u",
    element: (vec4, n, _, signed) => field(`${vec4}[${n >> 1}]`, 16 * (n & 1), 16, signed),
    join: ([a, b, c, d]) => `vec2u(${word([a, b])}, ${word([c, d])})`,
  },
  4: {
    type: "vec4u",
    element: (vec4, n, as) => `bitcast<${as}>(${vec4}[${n}])`,
    join: (elements) => `bitcast<vec4u>(vec4(${elements.join(", ")}))`,
  },
  8: {
    type: "array<vec4u, 2>",
    element: (vec4, n) => `${vec4}[${n >> 1}].${n & 1 ? "zw" : "xy"}`,
    join: ([a, b, c, d]) => `array(vec4u(${a}, ${b}), vec4u(${c}, ${d}))`,
  },
};

const formatOf = (dtype: DType): Format => FORMATS[bytesPerElement(dtype)];

export const vec4Type = (dtype: DType): string => formatOf(dtype).type;

export const joinVec4 = (dtype: DType, elements: readonly string[]): string => formatOf(dtype).join(elements);

export const elementOfVec4 = (dtype: DType, vec4: string, n: number): string =>
  formatOf(dtype).element(vec4, n, TYPES[loadedType(dtype)], isSigned(dtype));
