// Transposes very short rows that lie end to end, with no padding. A block of as many rows as a register has lanes is
// treated as a deck of cards. A riffle takes card `i` to `2 * i`, modulo the last card's number, so one riffle for each
// doubling of the lanes takes each row's elements a register apart, whatever the rows' length.
import type { Code, Machine, Word } from "./code.js";
import { forEachBlock, type Side } from "./copies.js";
import { moverOf, perRegister } from "./mover.js";
import { range, type Vector, Vectors } from "./vectors.js";

/** Each length takes code of its own. Longer rows waste little in pieces. */
export const longestRiffled = (machine: Pick<Machine, "vectorBytes">, unit: number): number =>
  Math.min(Math.max(machine.vectorBytes / 8, 3), perRegister(machine, unit) - 1);

/** Whether `transposeRiffled` takes this rectangle, which is contiguous across the lanes. */
export function fitsRiffles(
  code: Code,
  machine: Machine,
  unit: number,
  rows: Side,
  [width, count]: readonly [Word, Word],
): Word {
  const isShort = code.lt(code.sub(count, 2), longestRiffled(machine, unit) - 1);
  const isDense = code.eq(rows.lane, code.mul(count, unit));
  return code.and(code.and(isShort, isDense), code.lt(perRegister(machine, unit) - 1, width));
}

/** `rows` is contiguous across the lanes, and `steps` along them. `how` is what is done to `rows`. */
export function transposeRiffled(
  code: Code,
  machine: Machine,
  unit: number,
  how: "load" | "store",
  [rows, steps]: readonly [Side, Side],
  [width, count]: readonly [Word, Word],
): void {
  const [{ load, store }, size] = [moverOf(code, unit), perRegister(machine, unit)];
  const move = (length: number, lane: Word): void => {
    const [row, step] = [code.at(rows.address, lane, length * unit), code.at(steps.address, lane, unit)];
    const sides = [
      range(length).map((index) => code.add(row, index * size * unit)),
      range(length).map((index) => code.at(step, index, steps.across)),
    ];
    const [from, to] = how === "load" ? sides : sides.toReversed();
    const cards = length * size;
    const vectors = new Vectors(code, machine, cards);
    const riffled = (card: number): number => (card >> 1) + ((card % 2) * cards) / 2;
    const dealt = (card: number): number => ((2 * card) % cards) + Math.floor((2 * card) / cards);
    // The other way round is shorter, where the length is a power of two.
    const isPower = Number.isInteger(Math.log2(length));
    const source = isPower === (how === "load") ? dealt : riffled;
    const moved = range(Math.log2(isPower ? length : size)).reduce<Vector>(
      (deck) => vectors.permute(deck, source),
      from.map(load),
    );
    for (const [index, address] of to.entries()) store(address, moved[index]);
  };
  code.firstOf(
    range(longestRiffled(machine, unit) + 1).map(
      (length) =>
        length > 1 && [
          code.eq(count, length),
          () => forEachBlock(code, width, size, (lane) => move(length, lane)),
        ],
    ),
  );
}
