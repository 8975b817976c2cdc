import type { Access } from "@opfuse/codegen/internal";
import { unitOf } from "./block.js";
import type { Register, Word } from "./code.js";
import type { Frame } from "./frame.js";
import { typeOf, type Vector } from "./vectors.js";

/**
 * Picks one vector's elements into scratch, and gives their address. `row` is where the first lane picks from. Nothing
 * is read for a bad index, or for a lane that is not `present`. A bad index is reported where the lane is `counted`:
 * in a halo it may come from a window that is not yet full.
 */
export function gather(
  frame: Frame,
  access: Access,
  row: Word,
  indices: Vector,
  { present, counted }: Record<"present" | "counted", Vector>,
): Register {
  const { code, vectors } = frame;
  const unsigned = vectors.bitcast(indices, typeOf(indices) === "i64" ? "u64" : "u32");
  const size = vectors.convert(vectors.splat(frame.of(access, "gatherSize")), typeOf(unsigned));
  const fits = vectors.compare("lt", unsigned, size);
  code.seldom(vectors.any(vectors.bitwise("and", counted, vectors.not(fits))), () =>
    code.effect({ op: "atomicStore" }, frame.control("fault"), frame.numberOf(access) + 1),
  );

  // Counting from one leaves zero for the lanes to pass over.
  const unit = unitOf(access);
  const [ordinals, picked] = [frame.reserve(4 * vectors.lanes), frame.reserve(unit * vectors.lanes)];
  const fromOne = vectors.apply("add", vectors.convert(indices, "i32"), vectors.constant("i32", 1));
  vectors.store("store", vectors.bitwise("and", fromOne, vectors.bitwise("and", present, fits)), ordinals);
  const [laneStride, stride] = [frame.of(access, "widthStride"), frame.of(access, "gatherStride")];
  const before = code.sub(row, stride);
  code.count(vectors.lanes, 1, (lane) => {
    const ordinal = code.loadUnsigned(code.at(ordinals, lane, 4));
    const source = code.at(code.at(before, lane, laneStride), ordinal, stride);
    code.when(ordinal, () => code.copy(code.at(picked, lane, unit), source, unit));
  });
  return picked;
}
