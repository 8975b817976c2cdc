// Drawn programs with more live values than there are registers, in nested loops, branches and calls. Each is built as
// code and as closures, which are the oracle.
import assert from "node:assert/strict";
import { Code } from "../../src/schedule/code.js";
import { drawing, loaded } from "./support.js";

const wrap = (value) => BigInt.asUintN(64, value);
const WORD_OPS = {
  add: (a, b) => wrap(a + b),
  sub: (a, b) => wrap(a - b),
  mul: (a, b) => wrap(a * b),
  or: (a, b) => a | b,
  lt: (a, b) => BigInt(a < b),
};
const LANE_OPS = {
  add: (a, b) => (a + b) | 0,
  sub: (a, b) => (a - b) | 0,
  mul: Math.imul,
  xor: (a, b) => a ^ b,
};
const ROOM = 64;

/** A value is its register, and what the closures last made of it. Every lane of a vector is alike. */
class Drawn {
  code = new Code();
  steps = [];

  constructor(draw, machine) {
    Object.assign(this, { draw, lanes: machine.vectorBytes / 4 });
  }

  pick(values) {
    return values[this.draw(values.length)];
  }

  define(register, compute) {
    const value = { register };
    this.steps.push(() => {
      value.now = compute();
    });
    return value;
  }

  word(scope) {
    const { code } = this;
    const constant = this.pick([1, 7, 5000, 2 ** 35]);
    const [a, b, c] = [0, 1, 2].map(() =>
      this.draw(6) ? this.pick(scope.words) : { register: constant, now: BigInt(constant) },
    );
    const op = this.pick([...Object.keys(WORD_OPS), "add", "sub", "choose", "rem"]);
    if (op === "rem")
      return this.define(code.word(op, a.register, code.or(b.register, 1)), () => a.now % (b.now | 1n));
    if (op === "choose")
      return this.define(code.choose(code.lt(a.register, b.register), c.register, a.register), () =>
        a.now < b.now ? c.now : a.now,
      );
    return this.define(code.word(op, a.register, b.register), () => WORD_OPS[op](a.now, b.now));
  }

  vector(scope) {
    const { code } = this;
    const [a, b, c] = [0, 1, 2].map(() => this.pick(scope.vectors));
    const op = this.pick([...Object.keys(LANE_OPS), "lt", "select", "splat", "constant"]);
    if (op === "constant") {
      const now = this.draw(2 ** 31);
      return { register: code.constant("i32", new Array(this.lanes).fill(now)), now };
    }
    if (op === "splat") {
      const word = this.pick(scope.words);
      return this.define(code.value("i32", { op }, word.register), () => Number(BigInt.asIntN(32, word.now)));
    }
    if (op === "select") {
      const mask = this.pick(scope.masks);
      return this.define(code.value("i32", { op }, mask.register, a.register, b.register), () =>
        mask.now ? a.now : b.now,
      );
    }
    if (op === "lt") return this.mask(scope, a, c);
    return this.define(code.value("i32", { op }, a.register, b.register), () => LANE_OPS[op](a.now, b.now));
  }

  mask(scope, a, b) {
    const mask = this.define(this.code.value("i32", { op: "lt" }, a.register, b.register), () =>
      a.now < b.now ? -1 : 0,
    );
    scope.masks.push(mask);
    return mask;
  }

  variable(first) {
    return this.define(this.code.variable(first.register), () => first.now);
  }

  assign(variable, value) {
    this.code.assign(variable.register, value.register);
    this.steps.push(() => {
      variable.now = value.now;
    });
  }

  /** Gives a function that adds a block's code, and whose `run` runs it. */
  nested(scope, depth) {
    const steps = [];
    const add = () => {
      const outer = this.steps;
      this.steps = steps;
      this.block(
        Object.fromEntries(Object.entries(scope).map(([name, values]) => [name, [...values]])),
        depth,
      );
      this.steps = outer;
    };
    return Object.assign(add, { run: () => steps.forEach((step) => void step()) });
  }

  control(scope, depth) {
    const { code } = this;
    const [first, second] = [this.nested(scope, depth), this.nested(scope, depth)];
    const [word, kind] = [this.pick(scope.words), this.draw(5)];
    if (kind < 2) {
      const turns = kind ? 2 : code.word("rem", word.register, 4);
      code.count(turns, 1, first);
      return this.steps.push(() => Array.from({ length: kind ? 2 : Number(word.now % 4n) }, first.run));
    }
    const condition = code.word("rem", word.register, 3);
    if (kind === 2) code.seldom(condition, first);
    else code.when(condition, first, kind === 3 ? second : undefined);
    return this.steps.push(() => (word.now % 3n ? first : second).run());
  }

  block(scope, depth) {
    for (let left = 4 + this.draw(14); left > 0; left--) {
      const [kind, isWord] = [this.draw(20), this.draw(2)];
      const [values, variables] = isWord
        ? [scope.words, scope.wordVariables]
        : [scope.vectors, scope.vectorVariables];
      const next = () => (isWord ? this.word(scope) : this.vector(scope));
      if (kind < 3 && depth > 0) this.control(scope, depth - 1);
      else if (kind < 4 && this.draw(3) === 0) this.code.call(CALLEE, 1);
      else if (kind < 6) this.assign(this.pick(variables), this.pick(variables));
      else if (kind < 12) this.assign(this.pick(variables), next());
      else if (kind < 14) values.push(variables[variables.push(this.variable(next())) - 1]);
      else values.push(next());
    }
  }
}

/** Uses registers of every kind, on memory that is not compared. */
const CALLEE = (() => {
  const code = new Code("callee", 1);
  const x = code.value("i32", { op: "load", offset: 0 }, code.block);
  code.effect(
    { op: "store", offset: 0 },
    code.scratch,
    code.value("i32", { op: "lt" }, x, code.value("i32", { op: "splat" }, code.args[0])),
  );
  return code.finish();
})();

export async function checkDrawnCode(generator, seed) {
  const drawn = new Drawn(drawing(seed), generator.machine);
  const { code, draw } = drawn;
  const block = BigUint64Array.from({ length: 64 }, () => BigInt(draw(2 ** 32)) * BigInt(draw(2 ** 32)));
  const halves = new Int32Array(block.buffer);
  const many = (make) => Array.from({ length: 2 + draw([4, 20, 60][seed % 3]) }, (_, index) => make(index));
  const words = many((at) =>
    drawn.define(code.value("word", { op: "loadWord", offset: 8 * at }, code.block), () => block[at]),
  );
  const vectors = many((at) =>
    drawn.define(code.value("i32", { op: "loadSplat", offset: 4 * at }, code.block), () => halves[at]),
  );
  const [wordVariables, vectorVariables] = [words, vectors].map((values) =>
    many(() => drawn.variable(drawn.pick(values))),
  );
  const scope = {
    words: [...words, ...wordVariables],
    vectors: [...vectors, ...vectorVariables],
    masks: [],
    wordVariables,
    vectorVariables,
  };
  many(() => drawn.mask(scope, drawn.pick(vectors), drawn.pick(vectors)));
  drawn.block(scope, 3);
  drawn.control(scope, 3);

  const results = [...scope.words, ...scope.vectors].filter(() => draw(4));
  for (const [index, { register }] of results.entries())
    code.effect(
      { op: register.type === "word" ? "storeWord" : "store", offset: ROOM * (index + 1) },
      code.scratch,
      register,
    );
  const { run, unload } = await loaded(generator, code.finish(), ROOM * (results.length + 1));
  const scratch = run(block);
  unload();
  for (const step of drawn.steps) step();
  const read = ({ register }, index) =>
    register.type === "word"
      ? new BigUint64Array(scratch, ROOM * (index + 1))[0]
      : new Int32Array(scratch, ROOM * (index + 1))[index % drawn.lanes];
  assert.deepEqual(
    results.map(read),
    results.map(({ now }) => now),
    `The program of seed ${seed} is wrong.`,
  );
  return code.finish();
}
