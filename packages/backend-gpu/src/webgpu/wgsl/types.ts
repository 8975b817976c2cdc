// How WGSL holds each machine type. library.ts says why a float is held as its bits.
import type { MachineType } from "@opfuse/codegen/internal";
import type { Numeric } from "@opfuse/core";
import { wordsOf } from "../../shader/words.js";

export const TYPES: Readonly<Record<MachineType, string>> = {
  bool: "bool",
  i32: "i32",
  u32: "u32",
  f32: "u32",
  i64: "vec2u",
  u64: "vec2u",
  f64: "vec2u",
};

export function literal(value: Numeric, type: MachineType): string {
  if (type === "bool") return String(Boolean(value));
  if (type === "i32") return `i32(${value})`;
  const words = wordsOf(value, type).map((word) => (word < 1024 ? `${word}u` : `0x${word.toString(16)}u`));
  return words.length > 1 ? `vec2u(${words.join(", ")})` : words[0];
}
