// Reversing axes. A layout is known too late for `supports` to refuse it, so this must work on every product.
import { sizeOf } from "@opfuse/core/internal";
import type { View } from "../commands.js";
import type { CommandBuilder } from "./builder.js";
import { asSigned } from "./views.js";

export function flip(
  b: CommandBuilder,
  from: View,
  dims: readonly number[],
  to = b.temporary(from.dtype, from.shape),
): View {
  // Only bits move, and signed integers are what Flip takes, most of them on the AI cores.
  const [source, target] = [asSigned(from), asSigned(to)];
  if (b.has("Flip", source.dtype)) b.writeContiguous(target, (out) => b.call("Flip", source, dims, out));
  else
    b.convert(
      dims.reduce((x, dim) => flipByCopies(b, x, dim), source),
      target,
    );
  return to;
}

/** Pads the axis to a power of two. Inverting each bit of a position then reverses it, at two copies a bit. */
function flipByCopies(b: CommandBuilder, x: View, dim: number): View {
  const { dtype, shape } = x;
  const size = 2 ** Math.ceil(Math.log2(shape[dim]));
  const padded = shape.with(dim, size);
  let [from, to] = [b.temporary(dtype, padded), b.temporary(dtype, padded)];
  const stride = from.strides[dim];
  b.convert(x, { ...from, shape });
  for (let length = stride; length < size * stride; length *= 2) {
    const halves = { shape: [sizeOf(padded) / (2 * length), length], strides: [2 * length, 1] };
    b.convert({ ...from, ...halves }, { ...to, ...halves, offset: length });
    b.convert({ ...from, ...halves, offset: length }, { ...to, ...halves });
    [from, to] = [to, from];
  }
  return { ...from, shape, offset: (size - shape[dim]) * stride };
}
