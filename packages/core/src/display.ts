// Tensors and numbers as the command and the playground show them.
import type { Numeric } from "./dtype.js";
import type { Tensor } from "./tensor.js";

export const typeOf = ({ dtype, shape }: Tensor): string => `${dtype} [${shape.join(", ")}]`;

/** Whole numbers in full, and others to float32's seven digits. */
export function brief(value: Numeric): string {
  if (typeof value === "bigint" || Number.isSafeInteger(value))
    return Object.is(value, -0) ? "-0" : String(value);
  return String(Number(value.toPrecision(7)));
}
