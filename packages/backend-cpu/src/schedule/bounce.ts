// A transposed output that squares cannot stream well bounces: it is laid out as in memory, and then streamed row by row.
import type { Access } from "@opfuse/codegen/internal";
import { LINE_BYTES, unitOf } from "./block.js";
import { isAvx2, type Machine, type Word } from "./code.js";
import { copyStretches, type Side } from "./copies.js";
import type { Frame } from "./frame.js";
import type { Operand } from "./operand.js";
import { inStreamedSquares } from "./squares.js";

/** Rows of a multiple of this many elements put a vector's lines on few sets of the cache. */
const CRITICAL_ROW = 256;

/** Whether an output that is streamed from `origin` has rows that are not whole lines, so that strips cannot take it. */
export function splitsLines(frame: Frame, access: Access, origin: Word): Word {
  const { code } = frame;
  const bits = [
    frame.of(access, "widthStride"),
    frame.of(access, "depthStride"),
    code.mul(frame.extent("height"), unitOf(access)),
  ];
  return code.mul(frame.setting("streams"), code.and(bits.reduce(code.or, origin), LINE_BYTES - 1));
}

/** Squares stream a line to each row in turn. With critical rows that halves a Zen 3's speed, though not a Zen 5's. */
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

/** Streamed stores must fill whole lines, so a tile whose rows do not lie so bounces. `layOut` stores it plainly. */
export function writeTransposed(
  output: Operand,
  machine: Machine,
  [target, source]: readonly [Side, Side],
  [width, count]: readonly [Word, Word],
  layOut: (rows: Side) => void,
): void {
  const { code, header, unit } = output;
  const [streams, bytes] = [header.setting("streams"), code.mul(count, unit)];
  const bounceIfStreamed = (): void => {
    const address = code.choose(streams, header.inScratch(header.setting("bounceAt")), target.address);
    layOut({ address, lane: code.choose(streams, bytes, target.lane), across: unit });
    code.when(streams, () =>
      code.call(copyStretches(machine), target.address, target.lane, address, bytes, width, bytes, 1),
    );
  };
  code.firstOf([
    inStreamedSquares(output, machine, [target, source], [width, count], streams),
    [1, bounceIfStreamed],
  ]);
}
