// Reads a vector's elements at their indices.
import type { Access } from "@opfuse/codegen/internal";
import { unitOf } from "./block.js";
import type { Register, Word } from "./code.js";
import type { Frame } from "./frame.js";
import { range, typeOf, type Vector } from "./vectors.js";

/** The lanes of one vector. Only the first `count` can be `present`, and in a halo those may not be `counted`. */
interface Lanes {
  readonly count: Word;
  readonly present: Vector;
  readonly counted: Vector;
}

/**
 * Each index counted from one, which leaves zero for a lane that is absent or has a bad index. That is reported only
 * where the lane is counted: in a halo it may come from a window that is not yet full.
 */
function ordinalsOf(frame: Frame, access: Access, indices: Vector, { present, counted }: Lanes): Vector {
  const { code, vectors } = frame;
  const unsigned = vectors.bitcast(indices, typeOf(indices) === "i64" ? "u64" : "u32");
  const size = vectors.convert(vectors.splat(frame.of(access, "gatherSize")), typeOf(unsigned));
  const fits = vectors.compare("lt", unsigned, size);
  code.seldom(vectors.any(vectors.bitwise("and", counted, vectors.not(fits))), () =>
    code.effect({ op: "atomicStore" }, frame.control("fault"), frame.numberOf(access) + 1),
  );
  const fromOne = vectors.apply("add", vectors.convert(indices, "i32"), vectors.constant("i32", 1));
  return vectors.bitwise("and", fromOne, vectors.bitwise("and", present, fits));
}

/** Gives the address of the picked elements. `row` is where the first lane picks from. */
export function gather(frame: Frame, access: Access, row: Word, indices: Vector, lanes: Lanes): Register {
  const { code, vectors } = frame;
  const unit = unitOf(access);
  const [stored, area] = [4, unit].map((bytes) => frame.reserve(bytes * vectors.lanes));
  const ordinals = ordinalsOf(frame, access, indices, lanes);
  vectors.store("store", ordinals, stored);
  const [laneStride, stride] = [frame.of(access, "widthStride"), frame.of(access, "gatherStride")];
  const start = code.variable(code.sub(row, stride));
  const picked = code.variable(area);

  function pick(lane: Word, isChecked: boolean): void {
    const ordinal = code.loadUnsigned(code.at(stored, lane, 4));
    code.when(isChecked ? ordinal : 1, () =>
      code.copy(code.at(area, lane, unit), code.at(start, ordinal, stride), unit),
    );
    code.advance(start, laneStride);
  }

  // Lanes that all pick one row are read in place. Absent ones may go along, unless that row is among the last.
  code.when(code.eq(laneStride, unit), () => {
    const first = code.loadUnsigned(stored);
    const isAmongLast = vectors.splat(code.sub(0, code.lt(frame.of(access, "safeLength"), first)));
    const differs = vectors.not(vectors.compare("eq", ordinals, vectors.spread(ordinals, 0)));
    const strays = vectors.bitwise("and", differs, vectors.bitwise("or", lanes.present, isAmongLast));
    code.when(code.mul(first, code.not(vectors.any(strays))), () =>
      code.assign(picked, code.at(start, first, stride)),
    );
  });
  code.when(code.eq(picked, area), () =>
    code.when(
      vectors.any(vectors.compare("eq", ordinals, vectors.constant("i32", 0))),
      () => code.count(code.min(lanes.count, vectors.lanes), 1, (lane) => pick(lane, true)),
      () => range(vectors.lanes).forEach((lane) => void pick(lane, false)),
    ),
  );
  return picked;
}
