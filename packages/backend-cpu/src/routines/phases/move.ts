// Moves a rectangle of elements between any two layouts.
import { transposeSquares } from "#tuning/schedule/squares";
import type { Code, Machine, Word } from "../../schedule/code.js";
import { type Case, PIECE_BYTES } from "../../schedule/code.js";
import {
  copyElements,
  fitsTranspose,
  forEachBlock,
  type Side,
  transpose,
  turned,
} from "../../schedule/copies.js";
import { type Cursor, walk } from "./cursors.js";
import { perVariant, procedure } from "./procedure.js";

/** A side whose lines are contiguous and `pitch` elements apart. */
export const packedSide = (code: Code, address: Word, unit: number, pitch: Word): Side => ({
  address,
  lane: unit,
  across: code.mul(pitch, unit),
});

export const lineOf = (code: Code, { address, lane, across }: Side, line: Word): Cursor => ({
  address: code.at(address, line, across),
  stride: lane,
});

const PARAMETERS = ["to", "toLane", "toAcross", "from", "fromLane", "fromAcross", "length", "lines"] as const;

const moveProcedure = perVariant((machine, unit: number) =>
  procedure(`move_${unit}`, PARAMETERS, (code, args) => {
    const { length, lines } = args;
    const to: Side = { address: args.to, lane: args.toLane, across: args.toAcross };
    const from: Side = { address: args.from, lane: args.fromLane, across: args.fromAcross };
    const areDense = (a: Word, b: Word): Word => code.and(code.eq(a, unit), code.eq(b, unit));
    const bytes = code.mul(length, unit);
    /** The case of contiguous lines that hold at least `size` bytes. */
    const inCopiesOf = (size: number, copy: (target: Word, source: Word) => void): Case => [
      code.and(areDense(to.lane, from.lane), code.lt(size - 1, bytes)),
      () =>
        walk(
          code,
          lines,
          [to, from].map(({ address, across }) => ({ address, stride: across })),
          ([target, source]) =>
            forEachBlock(code, bytes, size, (at) => copy(code.add(target, at), code.add(source, at))),
        ),
    ];
    const transposes = (source: Side, target: Side, width: Word, count: Word) =>
      [
        code.and(areDense(source.across, target.lane), fitsTranspose(code, machine, unit, width, count)),
        // Narrow elements are widened only by whole vectors.
        unit < 4
          ? () => transposeSquares(code, machine, unit, "load", [source, target], [width, count])
          : () => transpose(code, machine, unit, "pieces", [source, target], [width, count]),
      ] as const;
    code.firstOf([
      inCopiesOf(machine.vectorBytes, (target, source) =>
        code.effect({ op: "store", offset: 0 }, target, code.value("u32", { op: "load", offset: 0 }, source)),
      ),
      inCopiesOf(PIECE_BYTES, (target, source) => code.copy(target, source, PIECE_BYTES)),
      transposes(from, to, length, lines),
      transposes(turned(from), turned(to), lines, length),
      [code.lt(length, lines), () => copyElements(code, unit, [turned(to), turned(from)], [lines, length])],
      [1, () => copyElements(code, unit, [to, from], [length, lines])],
    ]);
  }),
);

/** How many elements there are along each line, and how many lines. */
export interface Extent {
  readonly length: Word;
  readonly lines: Word;
}

export function move(code: Code, machine: Machine, unit: number, to: Side, from: Side, extent: Extent): void {
  moveProcedure(machine, unit)(code, {
    to: to.address,
    toLane: to.lane,
    toAcross: to.across,
    from: from.address,
    fromLane: from.lane,
    fromAcross: from.across,
    length: extent.length,
    lines: extent.lines,
  });
}
