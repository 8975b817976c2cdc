// Squares stream a line to each row in turn. With critical rows that halves a Zen 3's speed, though not a Zen 5's.
// So with AVX2 such a strip bounces: it is laid out as in memory, and then streamed row by row.
import type { Access } from "@opfuse/codegen/internal";
import { unitOf } from "./block.js";
import { isAvx2, type Word } from "./code.js";
import { copyStretches } from "./copies.js";
import type { Frame } from "./frame.js";

/** Rows of a multiple of this many elements put a vector's lines on few sets of the cache. */
const CRITICAL_ROW = 256;

export function isBounced(frame: Frame, access: Access): Word {
  const { code } = frame;
  if (access.kind !== "output" || !isAvx2(frame.vectors.machine)) return 0;
  const isCritical = code.not(code.and(frame.of(access, "widthStride"), CRITICAL_ROW * unitOf(access) - 1));
  return code.and(frame.setting("streams"), isCritical);
}

/** `layOut` writes the strip to rows at an address, which lie a stride apart. */
export function bounce(
  frame: Frame,
  { access, rows, stride }: { readonly access: Access; readonly rows: Word; readonly stride: Word },
  [first, steps]: readonly [Word, Word],
  layOut: (rows: Word, stride: Word) => void,
): void {
  const { code } = frame;
  const { machine, lanes } = frame.vectors;
  const unit = unitOf(access);
  const [area, bytes] = [frame.inScratch(frame.setting("bounceAt")), code.mul(steps, unit)];
  layOut(area, bytes);
  code.call(copyStretches(machine), code.at(rows, first, unit), stride, area, bytes, lanes, bytes, 1);
}
