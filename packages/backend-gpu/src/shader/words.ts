import { isWideType, type MachineType, machineTypeOf } from "@opfuse/codegen/internal";
import type { Group, Numeric } from "@opfuse/core";

/** A number's bits in a machine type, low word first. */
export function wordsOf(value: Numeric, type: MachineType): number[] {
  if (type === "f32") return [...new Uint32Array(Float32Array.of(Number(value)).buffer)];
  if (type === "f64") return [...new Uint32Array(Float64Array.of(Number(value)).buffer)];
  return [...new Uint32Array(BigUint64Array.of(BigInt(value)).buffer)].slice(0, isWideType(type) ? 2 : 1);
}

/** A launch's run-time numbers, as two words each. */
export const scalarWords = (group: Group, scalars: readonly Numeric[]): number[] =>
  group.scalars.flatMap(({ dtype }, index) => {
    const [low, high = 0] = wordsOf(scalars[index], machineTypeOf(dtype));
    return [low, high];
  });
