// Buffers in WGSL, which has nothing narrower than a 32-bit word.
import { bytesPerElement, isSigned } from "@opfuse/core/internal";
import type { Binding } from "../../shader/ir.js";
import { isNarrow, loadedType } from "../../shader/memory.js";
import { TYPES } from "./types.js";
import { vec4Type } from "./vec4.js";

/** Bindings 0 and 1. The shader's own follow. */
export const PARAMETERS_BINDING = 0;
export const FAULT_BINDING = 1;
export const FIRST_BINDING = 2;

export const BAD_INDEX = `@group(0) @binding(${FAULT_BINDING}) var<storage, read_write> fault: array<atomic<u32>, 4>;
fn bad_index(index: vec2u, size: u32) {
  if (atomicExchange(&fault[0], 1u) == 0u) {
    atomicStore(&fault[1], size);
    atomicStore(&fault[2], index.x);
    atomicStore(&fault[3], index.y);
  }
}`;

/** Whether invocations move single elements that share a word. */
const isPacked = ({ dtype, vec4 }: Binding): boolean => isNarrow(dtype) && !vec4;

/** An invocation collects its own elements, and stores a word that it has filled; in any other it changes only its own bits. */
function packedWriter({ name, dtype }: Binding): string {
  const width = 8 * bytesPerElement(dtype);
  return `var<private> ${name}_word: u32;
var<private> ${name}_mask: u32;
var<private> ${name}_bits: u32;
fn flush_${name}() {
  if (${name}_mask == 0xffffffffu) {
    atomicStore(&${name}[${name}_word], ${name}_bits);
  } else if (${name}_mask != 0u) {
    atomicAnd(&${name}[${name}_word], ~${name}_mask);
    atomicOr(&${name}[${name}_word], ${name}_bits);
  }
  ${name}_mask = 0u;
  ${name}_bits = 0u;
}
fn store_${name}(at: u32, value: i32) {
  if (at >> ${Math.log2(32 / width)}u != ${name}_word) { flush_${name}(); }
  ${name}_word = at >> ${Math.log2(32 / width)}u;
  let shift = (at * ${width}u) & 31u;
  ${name}_mask |= ${2 ** width - 1}u << shift;
  ${name}_bits |= (bitcast<u32>(value) & ${2 ** width - 1}u) << shift;
}`;
}

function packedReader({ name, dtype }: Binding): string {
  const width = 8 * bytesPerElement(dtype);
  const top = `${name}[at >> ${Math.log2(32 / width)}u] << (${32 - width}u - ((at * ${width}u) & 31u))`;
  const value = isSigned(dtype)
    ? `bitcast<i32>(${top}) >> ${32 - width}u`
    : `i32((${top}) >> ${32 - width}u)`;
  return `fn load_${name}(at: u32) -> i32 { return ${value}; }`;
}

export function declareBinding(binding: Binding, index: number): string[] {
  const { name, dtype, writable, vec4 } = binding;
  const declare = (type: string): string =>
    `@group(0) @binding(${FIRST_BINDING + index}) var<storage, ${writable ? "read_write" : "read"}> ${name}: array<${type}>;`;
  if (!isPacked(binding)) return [declare(vec4 ? vec4Type(dtype) : TYPES[loadedType(dtype)])];
  return writable ? [declare("atomic<u32>"), packedWriter(binding)] : [declare("u32"), packedReader(binding)];
}

export const printLoad = (binding: Binding, index: string): string =>
  isPacked(binding) ? `load_${binding.name}(${index})` : `${binding.name}[${index}]`;

export const printStore = (binding: Binding, index: string, value: string): string =>
  isPacked(binding) ? `store_${binding.name}(${index}, ${value});` : `${binding.name}[${index}] = ${value};`;

/** What each invocation must do last. */
export const flushes = (bindings: readonly Binding[]): string[] =>
  bindings.filter((binding) => binding.writable && isPacked(binding)).map(({ name }) => `flush_${name}();`);
