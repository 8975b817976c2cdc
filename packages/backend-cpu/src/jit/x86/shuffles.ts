// Finds the cheapest instruction for a shuffle. All are taken as shuffles of 32-bit lanes, four to a piece.
import { type Emit, MASK, type Value, VECTOR } from "../graph.js";
import { type Context, plain, READS_FIRST, READS_SECOND } from "./context.js";
import type { FormName } from "./forms.js";
import { blend } from "./masks.js";

const PIECE = 4;

/** An immediate of several fields, the first lowest. */
const pack = (fields: readonly number[], bits: number): number =>
  fields.reduce((all, field, index) => all | (field << (bits * index)), 0);

/** The shuffle of groups of `size` lanes that this one is, if it moves only whole groups. */
function grouped(lanes: readonly number[], size: number): number[] | undefined {
  const isWhole = lanes.every(
    (lane, index) => lane === lanes[index - (index % size)] + (index % size) && lane % size === index % size,
  );
  return isWhole ? lanes.filter((_, index) => index % size === 0).map((lane) => lane / size) : undefined;
}

/** What every piece does, if they do alike and keep to themselves. The second vector's lanes are 4 to 7. */
function withinPieces(lanes: readonly number[]): number[] | undefined {
  const first = lanes.slice(0, PIECE);
  const isRepeated =
    first.every((lane) => lane % lanes.length < PIECE) &&
    lanes.every((lane, index) => lane === first[index % PIECE] + index - (index % PIECE));
  return isRepeated ? first.map((lane) => (lane < PIECE ? lane : PIECE + (lane % PIECE))) : undefined;
}

export function shuffle(context: Context, lanes: readonly number[], a: Value, b: Value): Value {
  const count = lanes.length;
  const own = lanes.map((lane) => lane % count);
  if (a === b || lanes.every((lane) => lane < count)) return permute(context, own, a);
  if (lanes.every((lane) => lane >= count)) return permute(context, own, b);
  if (lanes[0] < count) return merge(context, lanes, a, b);
  const swapped = lanes.map((lane) => lane ^ count);
  return merge(context, swapped, b, a);
}

function permute({ asm, graph, builder }: Context, lanes: readonly number[], x: Value): Value {
  const by = (name: FormName, immediate?: number): Value =>
    graph.pure(VECTOR, [x], plain(asm, name, immediate), READS_FIRST);
  if (lanes.every((lane, index) => lane === index)) return x;
  const [pattern, pairs, pieces] = [withinPieces(lanes), grouped(lanes, 2), grouped(lanes, PIECE)];
  if (pattern) return by("vpermilps", pack(pattern, 2));
  if (lanes.every((lane) => lane === 0)) return by("vbroadcastss");
  if (pairs?.every((pair) => pair === 0)) return by("vbroadcastsd");
  if (pairs && !asm.isEvex) return by("vpermpd", pack(pairs, 2));
  if (pieces)
    return graph.pure(VECTOR, [x], (to, from) => asm.op("vshuff32x4", to, from, from, pack(pieces, 2)));
  return graph.pure(VECTOR, [builder.constant("u32", lanes), x], plain(asm, "vpermps"), READS_SECOND);
}

/** The immediate for a shuffle whose first two parts are from one vector, and whose last two are from the other. */
const halves = (parts: readonly number[] | undefined): number | undefined =>
  parts?.every((part, index) => part >> 2 === index >> 1)
    ? pack(
        parts.map((part) => part & 3),
        2,
      )
    : undefined;

/** The instruction that merges two vectors piece by piece in this way, if there is one. */
function pieceMerger(pattern: readonly number[] | undefined): [FormName, number?] | undefined {
  if (String(pattern) === "0,4,1,5") return ["vunpcklps"];
  if (String(pattern) === "2,6,3,7") return ["vunpckhps"];
  const immediate = halves(pattern);
  return immediate === undefined ? undefined : ["vshufps", immediate];
}

/** The first lane is from `a`. */
function merge(context: Context, lanes: readonly number[], a: Value, b: Value): Value {
  const { asm, graph } = context;
  const count = lanes.length;
  const by = (name: FormName, immediate?: number): Value =>
    graph.pure(VECTOR, [a, b], plain(asm, name, immediate), READS_SECOND);

  if (lanes.every((lane, index) => lane % count === index)) {
    const bits = pack(
      lanes.map((lane) => Number(lane >= count)),
      1,
    );
    return asm.isEvex ? blend(context, graph.pooled(MASK, [bits]), 4, b, a) : by("vblendps", bits);
  }
  const [merger, pieces] = [pieceMerger(withinPieces(lanes)), grouped(lanes, PIECE)];
  if (merger) return by(...merger);
  if (!asm.isEvex) {
    if (!pieces) return mergeInSteps(context, lanes, a, b);
    return String(pieces) === "0,2" ? by("vinsertf128", 1) : by("vperm2f128", pack(pieces, 4));
  }
  const ofPieces = halves(pieces);
  if (ofPieces !== undefined) return by("vshuff32x4", ofPieces);
  const emit: Emit = (to, x, indices, y) =>
    to === x ? asm.op("vpermt2ps", to, indices, y) : asm.op("vpermi2ps", to, x, y);
  const indices = context.builder.constant("u32", lanes);
  return graph.pure(VECTOR, [a, indices, b], emit, { tied: [0, 1], memory: [2] });
}

/** AVX2 cannot take any lanes of two vectors at once, and is slow to move one between pieces. So few steps do that. */
function mergeInSteps({ builder }: Context, lanes: readonly number[], a: Value, b: Value): Value {
  const count = lanes.length;
  const step = (picked: readonly number[], x: Value, y = x): Value =>
    builder.vector({ op: "shuffle", lanes: picked }, "u32", [x, y]);
  const own = lanes.map((lane) => lane % count);
  const inPlace = [0, count].map((first) =>
    lanes.every((lane, index) => lane - own[index] !== first || own[index] === index),
  );

  if (!inPlace.includes(true)) {
    const gathered = gathering(lanes);
    if (gathered)
      return step(
        lanes.map((lane) => gathered.indexOf(lane)),
        step(gathered, a, b),
      );
    const [low, high] = [0, PIECE].map((start) => inEveryPiece(lanes.slice(start, start + PIECE)));
    if ([low, high].every((merged) => merged && pieceMerger(withinPieces(merged)))) {
      const [first, second] = [own[0], count + own[PIECE]].map((lane) => lane - (lane % PIECE));
      const picked = lanes.map((_, index) => (index < PIECE ? first : second) + (index % PIECE));
      return step(picked, step(low as number[], a, b), step(high as number[], a, b));
    }
  }
  const [first, second] = [a, b].map((x, side) => (inPlace[side] ? x : step(own, x)));
  return step(
    lanes.map((lane, index) => lane - own[index] + index),
    first,
    second,
  );
}

/** A blend or a `vshufps` that gets all these lanes of two AVX2 vectors into one, in any order. */
function gathering(lanes: readonly number[]): number[] | undefined {
  const count = lanes.length;
  if (!lanes.some((lane) => lanes.includes(lane + count)))
    return lanes.map((_, index) => (lanes.includes(count + index) ? count + index : index));
  const sides = [0, count].map((first) => [
    ...new Set(lanes.filter((lane) => (lane & count) === first).map((lane) => first + (lane % PIECE))),
  ]);
  if (sides.some((side) => side.length > 2)) return undefined;
  return inEveryPiece(sides.flatMap(([first, second = first]) => [first, second]));
}

/** The AVX2 shuffle that does in both pieces what these four lanes do in one, if they keep to one. */
function inEveryPiece(lanes: readonly number[]): number[] | undefined {
  if (lanes.some((lane) => (lane ^ lanes[0]) & PIECE)) return undefined;
  return [...lanes.map((lane) => lane & ~PIECE), ...lanes.map((lane) => lane | PIECE)];
}
