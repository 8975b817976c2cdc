// Turns single operations into a processor's instructions: it folds constants, reuses what is already computed, and
// expands what the processor lacks.
import type { Numeric } from "@opfuse/core";
import type { Machine, VectorType, WordOp } from "../schedule/code.js";
import { laneBytes } from "../schedule/lane-bytes.js";
import { expand, leavesOnlyLowHalves } from "./expand.js";
import { Graph, negated, type Test, type Value, VECTOR } from "./graph.js";
import type { Access, Arithmetic, Assembler, Builder, Computation, Selector } from "./target.js";

const FOLDS: Readonly<Record<WordOp, (a: bigint, b: bigint) => bigint | boolean>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => b && a / b,
  rem: (a, b) => b && a % b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  shiftLeft: (a, b) => a << b,
  shiftRight: (a, b) => a >> b,
};
const COMMUTES: ReadonlySet<WordOp> = new Set(["add", "mul", "and", "or", "eq", "ne"]);
/** Larger offsets stay in the address, since no instruction holds them. */
const MAX_OFFSET = 2 ** 30;

const unsigned = (value: number): bigint => BigInt.asUintN(64, BigInt(value));

export class Legaliser implements Builder {
  readonly graph = new Graph();
  readonly #selector: Selector;
  readonly #known = new Map<string, Value>();

  constructor(
    assembler: Assembler,
    readonly machine: Machine,
  ) {
    this.#selector = assembler.selector(this);
  }

  #once(key: string, make: () => Value): Value {
    const known = this.#known.get(key);
    if (known?.block.isOpen) return known;
    const value = make();
    this.#known.set(key, value);
    return value;
  }

  word(op: WordOp, a: Value, second: Value | number): Value {
    const b = typeof second === "number" ? this.graph.immediate(second) : second;
    if (a.immediate !== undefined && b.immediate !== undefined) {
      const folded = Number(
        BigInt.asIntN(64, BigInt(FOLDS[op](unsigned(a.immediate), unsigned(b.immediate)))),
      );
      if (Number.isSafeInteger(folded)) return this.graph.immediate(folded);
    } else if (a.immediate !== undefined && COMMUTES.has(op)) return this.word(op, b, a);
    const simpler = b.immediate === undefined ? undefined : this.#withConstant(op, a, b.immediate);
    return (
      simpler ??
      this.#once(`${op}${a.id} ${b.id}`, () =>
        op === "eq" || op === "ne" || op === "lt" ? this.#comparison(op, a, b) : this.#arithmetic(op, a, b),
      )
    );
  }

  #arithmetic(op: Arithmetic, a: Value, b: Value): Value {
    const value = this.#selector.word(op, a, b);
    value.origin = { op, args: [a, b] };
    return value;
  }

  #withConstant(op: WordOp, a: Value, constant: number): Value | undefined {
    const bits = Math.round(Math.log2(constant));
    const isPower = constant > 0 && 2 ** bits === constant;
    switch (op) {
      case "add": {
        const [base, before] = a.madeBy("add") ?? [];
        if (constant === 0) return a;
        return before?.immediate === undefined
          ? undefined
          : this.word(op, base, this.word(op, before, constant));
      }
      case "sub":
        return this.word("add", a, 0 - constant);
      case "mul":
        if (constant === 0) return this.graph.immediate(0);
        return isPower ? this.word("shiftLeft", a, bits) : undefined;
      case "div":
        return isPower ? this.word("shiftRight", a, bits) : undefined;
      case "rem":
        return isPower ? this.word("and", a, constant - 1) : undefined;
      case "and":
        return constant === 0 ? this.graph.immediate(0) : undefined;
      case "or":
      case "shiftLeft":
      case "shiftRight":
        return constant === 0 ? a : undefined;
      default:
        return undefined;
    }
  }

  #comparison(op: "eq" | "ne" | "lt", a: Value, b: Value): Value {
    if (op === "lt") return this.#flag(this.#selector.compare(op, a, b));
    const equal = b.immediate === 0 ? negated(this.test(a)) : this.#selector.compare("eq", a, b);
    return this.#flag(op === "eq" ? equal : negated(equal));
  }

  #flag(test: Test): Value {
    const value = this.#selector.flag(test);
    value.test = test;
    return value;
  }

  /** Whether a word is nonzero. */
  test(word: Value): Test {
    if (word.test && word.block.isOpen) return word.test;
    return negated(this.#selector.compare("eq", word, this.graph.immediate(0)));
  }

  choose(condition: Value, ifTrue: Value, ifFalse: Value): Value {
    if (condition.immediate !== undefined) return condition.immediate ? ifTrue : ifFalse;
    return this.#once(`choose${condition.id} ${ifTrue.id} ${ifFalse.id}`, () =>
      this.#selector.choose(this.test(condition), ifTrue, ifFalse),
    );
  }

  any(mask: Value, type: VectorType): Value {
    return this.#flag(this.#selector.any(mask, type));
  }

  constant(type: VectorType, lanes: readonly Numeric[] | Numeric): Value {
    const each = typeof lanes === "object" ? lanes : [lanes];
    const isUniform = each.every((lane) => Object.is(lane, each[0]));
    // A NaN that JavaScript computed may have either sign.
    const plain = (isUniform ? [each[0]] : each).map((lane) => (Number.isNaN(lane) ? Number.NaN : lane));
    const period = new Int32Array(new Uint8Array(laneBytes(type, plain)).buffer);
    const words = new Array<number>(this.machine.vectorBytes / 4);
    for (let index = 0; index < words.length; index++) words[index] = period[index % period.length];
    const value = this.graph.pooled(VECTOR, words);
    value.hasOnlyLowHalves = words.every((word, index) => index % 2 === 0 || word === 0);
    return value;
  }

  vector(
    op: Computation | Computation["op"],
    type: VectorType,
    operands: readonly (Value | Numeric)[],
    from = type,
  ): Value {
    const operation = (typeof op === "string" ? { op } : op) as Computation;
    const args = operands.map((arg) => (typeof arg === "object" ? arg : this.constant(from, arg)));
    const count = args.at(-1)?.immediate;
    if (count !== undefined && operation.op === "splat") return this.constant(type, count);
    if (count !== undefined) return this.vector({ op: "shr", by: count }, type, [args[0]]);
    if ((operation.op === "shl" || operation.op === "shr") && operation.by === 0) return args[0];

    let key = operation.op + type + from + ("by" in operation ? operation.by : "");
    if (operation.op === "shuffle") key += operation.lanes;
    for (const arg of args) key += ` ${arg.id}`;
    return this.#once(key, () => {
      const value =
        this.#selector.vector(operation, type, args, from) ?? expand(this, operation, type, args, from);
      value.hasOnlyLowHalves ||= leavesOnlyLowHalves(operation, type, args, from);
      return value;
    });
  }

  /** `value` is what is stored, or the vector that a piece is loaded into. */
  access(access: Access, type: VectorType, address: Value, value?: Value): Value | undefined {
    const [base, added] = address.madeBy("add") ?? [];
    const offset = access.offset + (added?.immediate ?? Number.NaN);
    if (Math.abs(offset) < MAX_OFFSET) return this.#selector.access({ ...access, offset }, type, base, value);
    if (Math.abs(access.offset) < MAX_OFFSET) return this.#selector.access(access, type, address, value);
    return this.#selector.access(
      { ...access, offset: 0 },
      type,
      this.word("add", address, access.offset),
      value,
    );
  }
}
