// Every instruction at every type, on awkward values, against what a C compiler makes of the same program.
import assert from "node:assert/strict";
import { Code, elementBytes } from "../../src/schedule/code.js";
import { drawing, loaded } from "./support.js";

const [FLOATS, INTEGERS] = [
  ["f32", "f64"],
  ["i32", "u32", "i64", "u64"],
];
const VECTORS = [...FLOATS, ...INTEGERS];
const ARRAYS = {
  f32: Float32Array,
  f64: Float64Array,
  i32: Int32Array,
  u32: Uint32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
};
const SPECIALS = [0, -0, 1, -1, Number.NaN, Infinity, -Infinity, 1e-40, 5e-324, 65520, 0.5, -1.5];
/** Each input and each result has this much room. */
const ROOM = 64;

/** Runs of ones, give or take a little: the ties and near ties of every rounding. */
function drawInteger(draw, bits) {
  const high = draw(bits);
  const run = (1n << BigInt(high)) + (1n << BigInt(Math.max(high - [24, 53, draw(64)][draw(3)], 0)));
  return (run + BigInt(draw(3) - 1)) * (draw(3) ? 1n : -1n);
}

function drawLane(draw, type) {
  if (FLOATS.includes(type))
    return draw(3) ? (draw(2 ** 32) - 2 ** 31) * 2 ** (draw(60) - 50) : SPECIALS[draw(SPECIALS.length)];
  const value = draw(4) ? drawInteger(draw, 8 * elementBytes(type)) : BigInt(draw(4));
  return elementBytes(type) === 8 ? value : Number(value);
}

/** A float that `type` holds once it is truncated. */
function drawInRange(draw, type) {
  const bits = 8 * elementBytes(type) - Number(type[0] === "i");
  const size = (draw(2 ** 23) / 2 ** 23) * (1 - draw(2 ** 30) / 2 ** 60) * 2 ** (draw(2) ? bits : draw(bits));
  return type[0] === "i" && draw(2) ? -size : size;
}

class Cases {
  code = new Code();
  inputs = [];
  results = [];

  constructor(machine) {
    this.machine = machine;
  }

  lanes(type, lane) {
    return Array.from({ length: this.machine.vectorBytes / elementBytes(type) }, (_, index) => lane(index));
  }

  input(type, lane = (draw) => drawLane(draw, type === "word" ? "u64" : type)) {
    const offset = ROOM * (this.inputs.push({ type: type === "word" ? "u64" : type, lane }) - 1);
    return this.code.value(type, { op: type === "word" ? "loadWord" : "load", offset }, this.code.block);
  }

  /** The address of some drawn bytes. */
  source() {
    this.input("u32", (draw) => draw(2 ** 32));
    return this.code.add(this.code.block, ROOM * (this.inputs.length - 1));
  }

  /** The address for a result, of which `bytes` count. */
  target(name, type = "u32", bytes = ROOM) {
    return this.code.add(this.code.scratch, ROOM * (this.results.push({ name, type, bytes }) - 1));
  }

  check(name, value, bytes) {
    const isWord = value.type === "word";
    const address = this.target(name, isWord ? "u64" : value.type, bytes);
    this.code.effect({ op: isWord ? "storeWord" : "store", offset: 0 }, address, value);
  }

  apply(type, operation, ...args) {
    const operands = args.map((arg) => (typeof arg === "string" ? this.input(arg) : arg));
    const name = `${JSON.stringify(operation)} of ${operands.map((each) => each.type ?? each)}`;
    this.check(name, this.code.value(type, operation, ...operands));
  }
}

function words(cases) {
  const { code } = cases;
  const below = (limit) => cases.input("word", (draw) => BigInt(draw(limit)));
  for (const op of ["add", "sub", "mul", "and", "or", "eq", "ne", "lt", "div", "rem"]) {
    cases.apply("word", { op }, "word", code.or(cases.input("word"), 1));
    for (const constant of [1, 2, 100, 4096, 70001, -3, 2 ** 31, 2 ** 40 + 5]) {
      cases.apply("word", { op }, "word", constant);
      cases.apply("word", { op }, constant, code.or(cases.input("word"), 1));
    }
  }
  for (const op of ["shiftLeft", "shiftRight"])
    for (const by of [0, 31, below(32)]) cases.apply("word", { op }, "word", by);
  for (const condition of [below(2), code.not(below(2)), code.lt(below(9), 4), code.lt(4, below(9))])
    cases.apply("word", { op: "select" }, condition, "word", "word");
}

function arithmetic(cases) {
  const { code, machine } = cases;
  const uniform = (ops, arity, types) => {
    for (const op of ops) for (const type of types) cases.apply(type, { op }, ...new Array(arity).fill(type));
  };
  uniform(["add", "sub", "mul"], 2, VECTORS);
  uniform(["div", "pmin", "pmax"], 2, FLOATS);
  uniform(["sqrt"], 1, FLOATS);
  uniform(["fma"], 3, FLOATS);
  uniform(["min", "max"], 2, ["i32", "u32"]);
  uniform(["and", "or", "xor"], 2, INTEGERS);
  uniform(["not"], 1, INTEGERS);
  if (machine.float16) uniform(["roundToFloat16"], 1, ["f32"]);
  for (const type of INTEGERS) {
    for (const op of ["shl", "shr"])
      for (const by of [0, 1, 8 * elementBytes(type) - 1]) cases.apply(type, { op, by }, type);
    const count = cases.input("word", (draw) => BigInt(draw(8 * elementBytes(type))));
    if (type[0] === "u") cases.apply(type, { op: "shiftRight" }, type, count);
  }
  // A rotation, and what is nearly one.
  for (const type of INTEGERS) {
    const [x, y] = [cases.input(type), cases.input(type)];
    const shifted = (op, value, by) => code.value(type, { op, by }, value);
    for (const right of [shifted("shr", x, 19), shifted("shr", x, 18), shifted("shr", y, 19)])
      cases.apply(type, { op: "or" }, right, shifted("shl", x, 13));
    for (const by of [8, 16, 24])
      cases.apply(type, { op: "or" }, shifted("shl", x, by), shifted("shr", x, 32 - by));
  }
  const low = () => code.value("u64", { op: "convert" }, cases.input("u32"));
  cases.apply("u64", { op: "mul" }, low(), low());
  cases.apply("u64", { op: "mul" }, low(), "u64");
  cases.apply("i32", { op: "splat" }, "word");
  for (const from of VECTORS) {
    for (const to of VECTORS.filter((type) => type !== from)) {
      const lane =
        FLOATS.includes(from) && INTEGERS.includes(to) ? (draw) => drawInRange(draw, to) : undefined;
      const bytes = machine.vectorBytes * Math.min(elementBytes(to) / elementBytes(from), 1);
      cases.check(`${from} to ${to}`, code.value(to, { op: "convert" }, cases.input(from, lane)), bytes);
    }
  }
}

function masks(cases) {
  const { code } = cases;
  for (const type of VECTORS) {
    const mask = elementBytes(type) === 8 ? "i64" : "i32";
    const compare = (op) => code.value(mask, { op }, cases.input(type), cases.input(type));
    const stored = () => cases.input(mask, (draw) => (mask === "i64" ? BigInt : Number)(draw(12) ? 0 : -1));
    const constant = code.constant(
      type,
      cases.lanes(type, (lane) => lane % 3),
    );
    for (const op of ["eq", "lt", "le"]) {
      cases.check(`${op} of ${type}`, compare(op));
      cases.apply(mask, { op }, constant, type);
      cases.apply(mask, { op: "not" }, compare(op));
      cases.apply(mask, { op: "not" }, code.value(mask, { op }, constant, cases.input(type)));
    }
    for (const op of ["and", "or", "xor"]) cases.apply(mask, { op }, compare("lt"), compare("le"));
    const unordered = code.value(
      mask,
      { op: "not" },
      code.value(mask, { op: "or" }, compare("le"), compare("lt")),
    );
    for (const condition of [compare("eq"), unordered, stored()]) {
      cases.apply(type, { op: "select" }, condition, type, type);
      for (const zero of FLOATS.includes(type) ? [0, -0] : [0]) {
        const zeros = code.constant(
          type,
          cases.lanes(type, () => zero),
        );
        cases.apply(type, { op: "select" }, condition, zeros, type);
        cases.apply(type, { op: "select" }, condition, type, zeros);
      }
      cases.check(`any of ${type}`, code.not(code.value("word", { op: "any" }, condition)));
    }
  }
}

/** Masks that change the width of their lanes, and then choose. */
function resizedMasks(cases) {
  const { code } = cases;
  const compare = (mask, type) => code.value(mask, { op: "lt" }, cases.input(type), cases.input(type));
  const shuffled = (lane, a, b) =>
    code.value("i32", { op: "shuffle", lanes: cases.lanes("i32", lane) }, a, b);
  const half = cases.machine.vectorBytes / 8;
  const narrow = compare("i32", "f32");
  const wide = [0, 1].map(() => code.value("i32", { op: "bitcast" }, compare("i64", "f64")));
  const resized = [
    ...[narrow, shuffled((lane) => half + (lane % half), narrow, narrow)].map((x) =>
      code.value("i64", { op: "convert" }, x),
    ),
    ...[0, 1].map((odd) => shuffled((lane) => 2 * lane + odd, ...wide)),
  ];
  for (const mask of resized) {
    cases.check("a resized mask", mask);
    cases.apply(mask.type, { op: "select" }, mask, mask.type, mask.type);
    const sparse = code.value(mask.type, { op: "and" }, mask, compare(mask.type, mask.type));
    cases.check("any of a resized mask", code.not(code.value("word", { op: "any" }, sparse)));
  }
}

function shuffles(cases) {
  const draw = drawing(1);
  for (const type of ["u32", "u64"]) {
    const [count, piece] = [cases.machine.vectorBytes / elementBytes(type), 16 / elementBytes(type)];
    const patterns = [
      () => 0,
      () => count + 1,
      (lane) => 2 * lane,
      (lane) => 2 * lane + 1,
      (lane) => lane + 1,
      (lane) => count - 1 - lane,
      (lane) => lane + (lane & 1 ? 0 : count),
      (lane) => (lane % (count / 2)) + (lane < count / 2 ? 0 : count),
      (lane) => (lane % piece) + (lane < count / 2 ? 0 : count),
      ...[0, 1].flatMap((half) => [
        (lane) => (lane >> 1) + (half * count) / 2 + (lane % 2) * count,
        (lane) => lane - (lane % piece) + (half * piece) / 2 + ((lane % piece) >> 1) + (lane % 2) * count,
        (lane) => (lane & ~1) + half + (lane % 2) * count,
      ]),
      ...[1, 2, 4, 8].map((bit) => (lane) => lane ^ (bit % count)),
      ...[1, 1, 1, 2, 2, 2].map((sources) => () => draw(sources * count)),
    ];
    for (const pattern of patterns)
      cases.apply(type, { op: "shuffle", lanes: cases.lanes(type, pattern) }, type, type);
  }
}

function memory(cases) {
  const { code, machine } = cases;
  const narrows = {
    int8: "i32",
    uint8: "u32",
    int16: "i32",
    uint16: "u32",
    ...(machine.float16 && { float16: "f32" }),
  };
  for (const [narrow, type] of Object.entries(narrows)) {
    cases.apply(type, { op: "load", offset: 3, narrow }, cases.source());
    code.effect({ op: "store", offset: 2, narrow }, cases.target(`store ${narrow}`), cases.input(type));
  }
  for (const type of ["u32", "u64"]) {
    cases.apply(type, { op: "loadSplat", offset: 8 }, cases.source());
    code.effect({ op: "storeFirst", offset: 8 }, cases.target(`storeFirst ${type}`), cases.input(type));
  }
  for (const bytes of [1, 2, 4]) {
    const index = cases.input("word", (draw) => BigInt(draw(8)));
    cases.apply("word", { op: "loadUnsigned", offset: 4, bytes }, code.at(cases.source(), index, bytes));
    code.storeUnsigned(code.at(cases.target(`store ${bytes}`), index, bytes), cases.input("word"), 4, bytes);
  }
  for (const bytes of [1, 2, 4, 8, 16]) code.copy(cases.target(`copy ${bytes}`), cases.source(), bytes);
  cases.input("f64", (draw) => draw(2 ** 32) - 2 ** 31);
  cases.apply("word", { op: "loadParameter", offset: ROOM * (cases.inputs.length - 1) }, code.block);
  const stride = cases.input("word", (draw) => BigInt(draw(17)));
  cases.apply("u32", { op: "loadPieces" }, cases.source(), stride);
  code.effect({ op: "storePieces" }, cases.target("storePieces"), stride, cases.input("u32"));
  for (const op of machine.streams ? ["stream", "streamWhole"] : [])
    code.effect({ op, offset: 0 }, cases.target(op), cases.input("u32"));
  const counter = cases.target("counter");
  code.effect({ op: "atomicStore" }, counter, cases.input("word"));
  code.effect({ op: "prefetch", offset: 64, soon: true }, stride);
  code.effect({ op: "pause" }, counter);
  for (const op of ["atomicIncrement", "atomicLoad"]) cases.apply("word", { op }, counter);
}

/** Gives how many cases there are. All NaNs count as one, since C leaves their bits to the compiler. */
export async function checkInstructions(ours, theirs, rounds) {
  const cases = new Cases(ours.machine);
  for (const add of [words, arithmetic, masks, resizedMasks, shuffles, memory]) add(cases);
  const [program, draw] = [cases.code.finish(), drawing(2)];
  const kernels = await Promise.all(
    [ours, theirs].map((each) => loaded(each, program, ROOM * cases.results.length)),
  );
  for (let round = 0; round < rounds; round++) {
    const block = new Uint8Array(ROOM * cases.inputs.length);
    for (const [index, { type, lane }] of cases.inputs.entries())
      new ARRAYS[type](block.buffer, ROOM * index).set(cases.lanes(type, () => lane(draw)));
    const outcomes = kernels.map(({ run }) => run(block));
    for (const [index, { name, type, bytes }] of cases.results.entries()) {
      const [actual, expected] = outcomes.map((all) => [
        ...new ARRAYS[type](all, ROOM * index, bytes / elementBytes(type)),
      ]);
      if (!actual.every((lane, at) => Object.is(lane, expected[at])))
        assert.fail(`${name} gave ${actual} for ${expected}`);
    }
  }
  for (const { unload } of kernels) unload();
  return cases.results.length;
}
