// The ways to move a rectangle of elements between memory and a staging area.
import { copyStretch } from "#tuning/schedule/streamed-copy";
import { LINE_BYTES } from "./block.js";
import { Code, type Machine, PIECE_BYTES, type Program, type Register, type Word } from "./code.js";
import { copyLine } from "./line.js";
import { moverOf, perRegister } from "./mover.js";
import { shared } from "./shared.js";
import { range } from "./vectors.js";

/** One side of a copy: its first element, and the strides along the rectangle's lanes and across them. */
export interface Side {
  readonly address: Word;
  readonly lane: Word;
  readonly across: Word;
}

export const turned = ({ address, lane, across }: Side): Side => ({ address, lane: across, across: lane });

/** Covers `count` with whole blocks of `size`, of which the last may overlap the one before. */
export function forEachBlock(code: Code, count: Word, size: number, body: (start: Register) => void): void {
  const last = code.sub(count, size);
  code.count(count, size, (start) => body(code.min(start, last)));
}

/** (to, from, bytes) */
function copyBytes(machine: Machine): Program {
  const code = new Code("copy_bytes", 3);
  const [to, from, bytes] = code.args;
  const copy = (size: number, at: Word): void =>
    code.effect({ op: "copy", bytes: size }, code.add(to, at), code.add(from, at));
  const copyUnder = (limit: number): void => {
    if (limit === 1) return;
    const size = limit / 2;
    const twice = (): void => [0, code.sub(bytes, size)].forEach((at) => void copy(size, at));
    code.when(code.lt(bytes, size), () => copyUnder(size), twice);
  };
  const line = (at: Word): void => copyLine(code, machine, "store", code.add(to, at), code.add(from, at));
  code.firstOf([
    [code.lt(bytes, PIECE_BYTES), () => copyUnder(PIECE_BYTES)],
    [code.lt(bytes, LINE_BYTES), () => forEachBlock(code, bytes, PIECE_BYTES, (at) => copy(PIECE_BYTES, at))],
    [1, () => forEachBlock(code, bytes, LINE_BYTES, line)],
  ]);
  return code.finish();
}

/** (to, toStride, from, fromStride, count, bytes, streams): `count` stretches of `bytes` each. */
export const copyStretches = shared((machine: Machine) => {
  const code = new Code("copy_stretches", 7);
  const [to, toStride, from, fromStride, count, bytes, streams] = code.args;
  const plain = copyBytes(machine);
  code.when(code.and(code.eq(toStride, bytes), code.eq(fromStride, bytes)), () => {
    code.assign(bytes, code.mul(bytes, count));
    code.assign(count, 1);
  });

  code.count(count, 1, () => {
    copyStretch(code, machine, plain, [to, from, bytes], streams);
    code.advance(to, toStride);
    code.advance(from, fromStride);
  });
  return code.finish();
});

/** With `guard`, only the elements whose source address it accepts. */
export function copyElements(
  code: Code,
  unit: number,
  [to, from]: readonly [Side, Side],
  [width, count]: readonly [Word, Word],
  guard?: (source: Word) => Word,
): void {
  code.count(count, 1, (index) => {
    const [target, source] = [to, from].map((side) =>
      code.variable(code.at(side.address, index, side.across)),
    );
    const one = (): void => {
      const copy = (): void => code.effect({ op: "copy", bytes: unit }, target, source);
      if (guard) code.when(guard(source), copy);
      else copy();
      code.advance(target, to.lane);
      code.advance(source, from.lane);
    };
    if (!guard) code.count(code.word("div", width, 4), 1, () => range(4).forEach(one));
    code.count(guard ? width : code.word("rem", width, 4), 1, one);
  });
}

/** Transposes the square that each piece of these registers makes with the same piece of the others. */
export function transposePieces(
  code: Code,
  machine: Machine,
  registers: readonly Register[],
): readonly Register[] {
  const size = registers.length;
  const lanes = (size * machine.vectorBytes) / PIECE_BYTES;
  const interleave = (a: Register, b: Register, half: number): Register => {
    const source = (lane: number): number =>
      lane - (lane % size) + (half * size) / 2 + ((lane % size) >> 1) + (lane % 2) * lanes;
    return code.value(a.type, { op: "shuffle", lanes: range(lanes).map(source) }, a, b);
  };
  let square = registers;
  for (let round = 1; round < size; round *= 2) {
    const before = square;
    square = range(size).map((index) =>
      interleave(before[index >> 1], before[(index >> 1) + size / 2], index % 2),
    );
  }
  return square;
}

/** The fewest steps that are transposed at once. Narrow elements are widened only by whole vectors. */
export const shortestTransposed = (machine: Pick<Machine, "vectorBytes">, unit: number): number =>
  unit < 4 ? perRegister(machine, unit) : PIECE_BYTES / unit;

/** Whether a rectangle of this size can be transposed in registers. */
export const fitsTranspose = (code: Code, machine: Machine, unit: number, width: Word, count: Word): Word =>
  code.and(
    code.lt(perRegister(machine, unit) - 1, width),
    code.lt(shortestTransposed(machine, unit) - 1, count),
  );

/**
 * Moves elements between a side that is contiguous along the lanes, where whole vectors are used, and one that is
 * contiguous across them, which is reached in pieces. They may be narrow only if a vector is one piece.
 */
export function transpose(
  code: Code,
  machine: Machine,
  unit: number,
  source: "pieces" | "vectors",
  [inPieces, inVectors]: readonly [Side, Side],
  [width, count]: readonly [Word, Word],
): void {
  const [{ load, store }, size] = [moverOf(code, unit), shortestTransposed(machine, unit)];
  const isOnePiece = machine.vectorBytes === PIECE_BYTES;
  const pieceStride = code.mul(inPieces.lane, size);
  const move = (piece: Word, vector: Word): void => {
    const pieces = range(size).map((row) => code.at(piece, row, inPieces.lane));
    const vectors = range(size).map((step) => code.at(vector, step, inVectors.across));
    const [from, to] = source === "pieces" ? [pieces, vectors] : [vectors, pieces];
    const loaded = from.map((address) =>
      isOnePiece || from === vectors
        ? load(address)
        : code.value(unit === 4 ? "f32" : "f64", { op: "loadPieces" }, address, pieceStride),
    );
    for (const [at, moved] of transposePieces(code, machine, loaded).entries()) {
      if (isOnePiece || to === vectors) store(to[at], moved);
      else code.effect({ op: "storePieces" }, to[at], pieceStride, moved);
    }
  };
  forEachBlock(code, width, perRegister(machine, unit), (lane) => {
    const piece = code.variable(code.at(inPieces.address, lane, inPieces.lane));
    const vector = code.variable(code.at(inVectors.address, lane, unit));
    const last = code.sub(count, size);
    const [lastPiece, lastVector] = [code.at(piece, last, unit), code.at(vector, last, inVectors.across)];
    const vectorStride = code.mul(inVectors.across, size);
    code.while(
      () => code.lt(piece, lastPiece),
      () => {
        move(piece, vector);
        code.advance(piece, size * unit);
        code.advance(vector, vectorStride);
      },
    );
    move(lastPiece, lastVector);
  });
}
