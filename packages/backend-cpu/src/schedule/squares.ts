// Transposes in squares of whole vectors, which takes half the instructions that pieces do.
import { LINE_BYTES } from "./block.js";
import { type Case, type Code, type Machine, PIECE_BYTES, type Register, type Word } from "./code.js";
import { forEachBlock, type Side, transposePieces } from "./copies.js";
import { moverOf, perRegister } from "./mover.js";
import type { Operand } from "./operand.js";
import { range } from "./vectors.js";

/** Transposes as many registers as each has lanes: first within the pieces, and then the pieces themselves. */
function transposeSquare(code: Code, machine: Machine, registers: readonly Register[]): readonly Register[] {
  const lanes = registers.length;
  const pieces = machine.vectorBytes / PIECE_BYTES;
  const size = lanes / pieces;
  const alternate = (a: Register, b: Register, odd: number): Register => {
    const source = (lane: number): number => 2 * lane - (lane % size) + odd * size;
    return code.value(a.type, { op: "shuffle", lanes: range(lanes).map(source) }, a, b);
  };
  let groups = range(pieces).map((group) =>
    transposePieces(code, machine, registers.slice(group * size, (group + 1) * size)),
  );
  for (let round = 1; round < pieces; round *= 2) {
    const before = groups;
    groups = range(pieces).map((group) => {
      const [first, odd] = [(2 * group) % pieces, Math.floor((2 * group) / pieces)];
      return before[first].map((register, row) => alternate(register, before[first + 1][row], odd));
    });
  }
  return groups.flat();
}

/** `rows` is contiguous across the lanes, and `steps` along them. `how` is what is done to `rows`. */
export function transposeSquares(
  code: Code,
  machine: Machine,
  unit: number,
  how: "load" | "store" | "streamWhole",
  [rows, steps]: readonly [Side, Side],
  [width, count]: readonly [Word, Word],
): void {
  const [{ load, store }, size] = [moverOf(code, unit), perRegister(machine, unit)];
  // A line that is streamed in parts, with other lines between them, is slow. So squares go side by side to fill it.
  const squares = how === "streamWhole" ? LINE_BYTES / machine.vectorBytes : 1;
  // Few multiples of a stride, and few addresses to add them to, leave the loop its registers.
  const spaced = (first: Word, stride: Word): Word[] => {
    const addresses = [first];
    for (let index = 1; index < size; index++) {
      const back = index % 4 || 4;
      addresses.push(code.at(addresses[index - back], back, stride));
    }
    return addresses;
  };
  forEachBlock(code, width, size, (lane) => {
    const [row, vector] = [code.at(rows.address, lane, rows.lane), code.at(steps.address, lane, unit)];
    forEachBlock(code, count, size * squares, (step) => {
      const inRows = spaced(code.at(row, step, unit), rows.lane);
      const inSteps = range(squares).map((square) =>
        spaced(code.at(vector, code.add(step, square * size), steps.across), steps.across),
      );
      const [from, to] = how === "load" ? [[inRows], inSteps[0]] : [inSteps, inRows];
      const moved = from.map((addresses) => transposeSquare(code, machine, addresses.map(load)));
      for (const [index, address] of to.entries())
        for (const [square, vectors] of moved.entries())
          if (how === "streamWhole")
            code.effect({ op: how, offset: square * machine.vectorBytes }, address, vectors[index]);
          else store(address, vectors[index]);
    });
  });
}

/** The case of a rectangle that holds a square, if that is larger than a piece. One of narrow elements always does. */
export function inSquares(...args: Parameters<typeof transposeSquares>): Case {
  const [code, { vectorBytes }, unit, , , size] = args;
  if (vectorBytes === PIECE_BYTES) return false;
  return [unit < 4 ? 1 : code.lt(vectorBytes / unit - 1, code.min(...size)), () => transposeSquares(...args)];
}

/** The case of an output that `streams`, and whose rows are whole lines. */
export function inStreamedSquares(
  { code, unit }: Operand,
  machine: Machine,
  sides: readonly [Side, Side],
  size: readonly [Word, Word],
  streams: Word,
): Case {
  if (!machine.streams || unit < 4) return false;
  const [{ address, lane }] = sides;
  const bits = code.or(code.or(address, lane), code.mul(size[1], unit));
  return [
    code.and(streams, code.not(code.and(bits, LINE_BYTES - 1))),
    () => transposeSquares(code, machine, unit, "streamWhole", sides, size),
  ];
}
