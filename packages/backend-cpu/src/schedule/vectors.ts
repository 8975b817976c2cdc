// A vector is one value for each of a kernel's lanes, in as many registers as that takes. Working on several
// registers at once hides latency, and lets 32- and 64-bit values share a loop.
import { type Comparison, isFloatType, type MachineType } from "@opfuse/codegen/internal";
import type { Numeric } from "@opfuse/core";
import {
  type Code,
  elementBytes,
  isAvx2,
  type Machine,
  type Narrow,
  type Operation,
  type Register,
  type VectorType,
  type Word,
} from "./code.js";

/** A bool is a mask as wide as whatever was compared, and changes width only when it must. */
export type Vector = readonly Register[];

export const typeOf = (vector: Vector): VectorType => vector[0].type as VectorType;
export const vectorType = (type: MachineType): VectorType => (type === "bool" ? "i32" : type);
const maskType = (type: VectorType): VectorType => (elementBytes(type) === 8 ? "i64" : "i32");
const isInteger32 = (vector: Vector): boolean => ["i32", "u32"].includes(typeOf(vector));
export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

export class Vectors {
  /** The registers that hold one constant in every lane. */
  readonly #constants = new Map<Register, Numeric>();
  /** The registers whose lanes are all alike, which no shuffle changes. */
  readonly #splats = new Set<Register>();
  /** For a splat of some register's first lane, that register. */
  readonly #sources = new Map<Register, Register>();

  constructor(
    readonly code: Code,
    readonly machine: Machine,
    readonly lanes: number,
  ) {}

  #perRegister(type: VectorType): number {
    return this.machine.vectorBytes / elementBytes(type);
  }

  #build(type: VectorType, make: (register: number) => Register): Vector {
    return range(this.lanes / this.#perRegister(type)).map(make);
  }

  /** Of a register whose lanes are all alike. */
  #repeat(register: Register): Vector {
    this.#splats.add(register);
    return this.#build(register.type as VectorType, () => register);
  }

  /** One instruction for each register. The vectors have lanes of one width. */
  map(type: VectorType, operation: Operation, ...vectors: Vector[]): Vector {
    const at = (index: number): Register =>
      this.code.value(type, operation, ...vectors.map((vector) => vector[index]));
    const isSplat = elementBytes(type) >= elementBytes(typeOf(vectors[0])) && vectors.every(this.#isSplat);
    return isSplat ? this.#repeat(at(0)) : vectors[0].map((_, index) => at(index));
  }

  readonly #isSplat = (vector: Vector): boolean =>
    this.#splats.has(vector[0]) && vector.every((register) => register === vector[0]);

  /** One lane's value in all of them. */
  spread(vector: Vector, lane: number): Vector {
    const count = this.#perRegister(typeOf(vector));
    const register = vector[Math.floor(lane / count)];
    const splat = this.#shuffle(register, register, () => lane % count);
    if (lane === 0) this.#sources.set(splat, register);
    return this.#repeat(splat);
  }

  /** A register with the vector's first lane in its own, which need not wait for that to be spread. */
  first([register]: Vector): Register {
    return this.#sources.get(register) ?? register;
  }

  apply(
    op: "add" | "sub" | "mul" | "div" | "sqrt" | "fma" | "pmin" | "pmax" | "min" | "max",
    ...vectors: Vector[]
  ): Vector {
    return this.map(typeOf(vectors[0]), { op }, ...vectors);
  }

  constant(type: VectorType, value: Numeric): Vector {
    const register = this.code.constant(type, new Array<Numeric>(this.#perRegister(type)).fill(value));
    this.#constants.set(register, value);
    return this.#repeat(register);
  }

  mask(holds: boolean): Vector {
    return this.constant("i32", holds ? -1 : 0);
  }

  #is(vector: Vector, value: number): boolean {
    return vector.every((register) => Object.is(this.#constants.get(register), value));
  }

  /** 0, 1, 2, … */
  laneNumbers(): Vector {
    const count = this.#perRegister("i32");
    return this.#build("i32", (register) =>
      this.code.constant(
        "i32",
        range(count).map((lane) => register * count + lane),
      ),
    );
  }

  splat(word: Word): Vector {
    return this.#repeat(this.code.value("i32", { op: "splat" }, word));
  }

  /** The mask of the first `count` lanes. */
  firstLanes(count: Word): Vector {
    return this.compare("lt", this.laneNumbers(), this.splat(count));
  }

  variable(initial: Vector): Vector {
    return initial.map((register) => this.code.variable(register));
  }

  assign(variable: Vector, value: Vector): void {
    const fitted = this.#fitted(value, variable);
    for (const [index, register] of variable.entries()) this.code.assign(register, fitted[index]);
  }

  #registerBytes(narrow: Narrow | undefined): number {
    return narrow ? this.#perRegister("i32") * (narrow.endsWith("16") ? 2 : 1) : this.machine.vectorBytes;
  }

  load(type: VectorType, address: Word, offset = 0, narrow?: Narrow): Vector {
    const step = this.#registerBytes(narrow);
    return this.#build(type, (index) =>
      this.code.value(type, { op: "load", offset: offset + index * step, narrow }, address),
    );
  }

  loadSplat(type: VectorType, address: Word, offset: number): Vector {
    return this.#repeat(this.code.value(type, { op: "loadSplat", offset }, address));
  }

  store(
    op: "store" | "stream" | "streamWhole",
    vector: Vector,
    address: Word,
    offset = 0,
    narrow?: Narrow,
  ): void {
    const step = this.#registerBytes(narrow);
    for (const [index, register] of vector.entries())
      this.code.effect({ op, offset: offset + index * step, narrow }, address, register);
  }

  bitcast(vector: Vector, type: VectorType): Vector {
    return typeOf(vector) === type ? vector : this.map(type, { op: "bitcast" }, vector);
  }

  /** Lane `i` of the result is lane `source(i)` of `vector`, or of `other` for numbers past the last lane. */
  permute(vector: Vector, source: (lane: number) => number, other: Vector = []): Vector {
    const [registers, count] = [[...vector, ...other], this.#perRegister(typeOf(vector))];
    return vector.map((_, index) => {
      const wanted = range(count).map((lane) => source(index * count + lane));
      const [first, second = first] = new Set(wanted.map((lane) => Math.floor(lane / count)));
      const lanes = wanted.map((lane) => (lane % count) + (Math.floor(lane / count) === first ? 0 : count));
      return this.#shuffle(registers[first], registers[second], (lane) => lanes[lane]);
    });
  }

  #shuffle(a: Register, b: Register, source: (lane: number) => number): Register {
    const lanes = range(this.#perRegister(a.type as VectorType)).map(source);
    return this.#isSplat([a, b]) || lanes.every((lane, index) => lane === index)
      ? a
      : this.code.value(a.type, { op: "shuffle", lanes }, a, b);
  }

  #pairs(vector: Vector, source: (lane: number) => number): Vector {
    return range(vector.length / 2).map((index) =>
      this.#shuffle(vector[2 * index], vector[2 * index + 1], source),
    );
  }

  convert(vector: Vector, type: VectorType): Vector {
    const from = typeOf(vector);
    const half = this.#perRegister("i64");
    const amongIntegers = !isFloatType(from) && !isFloatType(type);
    if (elementBytes(from) === elementBytes(type))
      return amongIntegers ? this.bitcast(vector, type) : this.map(type, { op: "convert" }, vector);
    if (elementBytes(type) === 8) {
      const halves = vector.flatMap((register) => [
        register,
        this.#shuffle(register, register, (lane) => half + (lane % half)),
      ]);
      return this.map(type, { op: "convert" }, halves);
    }
    if (amongIntegers) return this.#pairs(this.bitcast(vector, type), (lane) => 2 * lane);
    if (this.#isSplat(vector))
      return this.spread([this.code.value(type, { op: "convert" }, this.first(vector))], 0);
    const halves = this.map(type, { op: "convert" }, vector);
    return this.#pairs(halves, (lane) => (lane < half ? lane : lane + half));
  }

  /** A mask at the width of `like`. Any other vector already has it. */
  #fitted(vector: Vector, like: Vector): Vector {
    return vector.length === like.length ? vector : this.convert(vector, maskType(typeOf(like)));
  }

  bitwise(op: "and" | "or" | "xor", a: Vector, b: Vector): Vector {
    const type = typeOf(a);
    const bits = isFloatType(type) ? maskType(type) : type;
    return this.bitcast(
      this.map(bits, { op }, this.bitcast(a, bits), this.bitcast(this.#fitted(b, a), bits)),
      type,
    );
  }

  not(vector: Vector): Vector {
    return this.map(typeOf(vector), { op: "not" }, vector);
  }

  compare(op: Comparison, a: Vector, b: Vector): Vector {
    if (typeOf(a) !== "u64") return this.map(maskType(typeOf(a)), { op }, a, b);
    // Few vector units compare unsigned 64-bit lanes. Flipping the top bit maps their order onto the signed one.
    const [x, y] = [a, b].map((vector) =>
      this.bitwise("xor", this.bitcast(vector, "i64"), this.constant("i64", -(2n ** 63n))),
    );
    return this.compare(op, x, y);
  }

  select(mask: Vector, ifTrue: Vector, ifFalse: Vector): Vector {
    if (this.#is(mask, -1)) return ifTrue;
    if (this.#is(mask, 0)) return ifFalse;
    return this.map(
      typeOf(ifFalse),
      { op: "select" },
      this.#fitted(mask, ifFalse),
      this.#fitted(ifTrue, ifFalse),
      ifFalse,
    );
  }

  any(mask: Vector): Register {
    return this.code.value(
      "word",
      { op: "any" },
      mask.reduce((a, b) => this.code.value(a.type, { op: "or" }, a, b)),
    );
  }

  /** Adding -0 changes nothing. A fold's element often has such parts, which are known only once it is bound. */
  add(a: Vector, b: Vector): Vector {
    return this.#is(b, -0) ? a : this.#is(a, -0) ? b : this.apply("add", a, b);
  }

  /** An element's count is 1. */
  fma(a: Vector, b: Vector, c: Vector): Vector {
    return this.#is(a, 1) ? this.add(b, c) : this.apply("fma", a, b, c);
  }

  neg(x: Vector): Vector {
    const type = typeOf(x);
    if (!isFloatType(type)) return this.apply("sub", this.constant(type, 0), x);
    return this.bitwise(
      "xor",
      x,
      type === "f32" ? this.constant("i32", -(2 ** 31)) : this.constant("i64", -(2n ** 63n)),
    );
  }

  abs(x: Vector): Vector {
    const type = typeOf(x);
    if (!isFloatType(type)) return this.select(this.compare("lt", x, this.constant(type, 0)), this.neg(x), x);
    return this.bitwise(
      "and",
      x,
      type === "f32" ? this.constant("i32", 2 ** 31 - 1) : this.constant("i64", 2n ** 63n - 1n),
    );
  }

  min(a: Vector, b: Vector): Vector {
    if (isInteger32(a)) return this.apply("min", a, b);
    if (!isFloatType(typeOf(a))) return this.select(this.compare("lt", a, b), a, b);
    // The two orders differ only for zeros and NaNs, where merging their bits keeps the minus sign or the NaN.
    return this.bitwise("or", this.apply("pmin", a, b), this.apply("pmin", b, a));
  }

  max(a: Vector, b: Vector): Vector {
    if (isInteger32(a)) return this.apply("max", a, b);
    if (!isFloatType(typeOf(a))) return this.select(this.compare("lt", b, a), a, b);
    const type = typeOf(a);
    const [ab, ba] = [this.apply("pmax", a, b), this.apply("pmax", b, a)];
    // AVX2 compares into a vector, whose ones are a NaN, sooner than it subtracts. A running maximum waits for that.
    if (isAvx2(this.machine))
      return this.bitwise("or", this.bitwise("and", ab, ba), this.not(this.compare("eq", ab, ba)));
    const [first, second] = [ab, ba].map((order) => this.bitcast(order, maskType(type)));
    const merged = (op: "or" | "xor"): Vector => this.bitcast(this.bitwise(op, first, second), type);
    // As in `min`, but taking away the bits that differ turns a -0 that met +0 into +0.
    return this.apply("sub", merged("or"), merged("xor"));
  }
}
