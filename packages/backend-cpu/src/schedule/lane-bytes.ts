import type { Numeric } from "@opfuse/core";
import { elementBytes, type VectorType } from "./code.js";

/** A constant vector as little-endian bytes. */
export function laneBytes(type: VectorType, lanes: readonly Numeric[]): number[] {
  const size = elementBytes(type);
  const view = new DataView(new ArrayBuffer(size * lanes.length));
  for (const [lane, value] of lanes.entries()) {
    if (type === "f32") view.setFloat32(lane * size, Number(value), true);
    else if (type === "f64") view.setFloat64(lane * size, Number(value), true);
    else if (size === 8) view.setBigInt64(lane * size, BigInt(value), true);
    else view.setInt32(lane * size, Number(value), true);
  }
  return [...new Uint8Array(view.buffer)];
}
