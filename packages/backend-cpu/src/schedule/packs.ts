// A pack is one value for each of a kernel's lanes, in as many registers as that takes. Working on several
// registers at once hides latency, and lets 32- and 64-bit values share a loop.
import { type Comparison, isFloatType, type MachineType } from "@opfuse/codegen/internal";
import type { Numeric } from "@opfuse/core";
import {
  type Code,
  elementBytes,
  type Machine,
  type Narrow,
  type Operation,
  type Register,
  type VectorType,
  type Word,
} from "./code.js";

/** A bool is a mask as wide as whatever was compared, and changes width only when it must. */
export type Pack = readonly Register[];

export const typeOf = (pack: Pack): VectorType => pack[0].type as VectorType;
export const vectorType = (type: MachineType): VectorType => (type === "bool" ? "i32" : type);
const maskType = (type: VectorType): VectorType => (elementBytes(type) === 8 ? "i64" : "i32");
const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

export class Packs {
  constructor(
    readonly code: Code,
    readonly machine: Machine,
    readonly lanes: number,
  ) {}

  #perRegister(type: VectorType): number {
    return this.machine.vectorBytes / elementBytes(type);
  }

  #build(type: VectorType, make: (register: number) => Register): Pack {
    return range(this.lanes / this.#perRegister(type)).map(make);
  }

  #repeat(register: Register): Pack {
    return this.#build(register.type as VectorType, () => register);
  }

  /** One instruction for each register. The packs have lanes of one width. */
  map(type: VectorType, operation: Operation, ...packs: Pack[]): Pack {
    return packs[0].map((_, index) => this.code.value(type, operation, ...packs.map((pack) => pack[index])));
  }

  apply(op: "add" | "sub" | "mul" | "div" | "sqrt" | "fma" | "pmin", ...packs: Pack[]): Pack {
    return this.map(typeOf(packs[0]), { op }, ...packs);
  }

  constant(type: VectorType, value: Numeric): Pack {
    return this.#repeat(this.code.constant(type, new Array<Numeric>(this.#perRegister(type)).fill(value)));
  }

  /** 0, 1, 2, … */
  laneNumbers(): Pack {
    const count = this.#perRegister("i32");
    return this.#build("i32", (register) =>
      this.code.constant(
        "i32",
        range(count).map((lane) => register * count + lane),
      ),
    );
  }

  splat(word: Word): Pack {
    return this.#repeat(this.code.value("i32", { op: "splat" }, word));
  }

  /** The mask of the first `count` lanes. */
  firstLanes(count: Word): Pack {
    return this.compare("lt", this.laneNumbers(), this.splat(count));
  }

  variable(initial: Pack): Pack {
    return initial.map((register) => this.code.variable(register));
  }

  assign(variable: Pack, value: Pack): void {
    const fitted = this.#fitted(value, variable);
    for (const [index, register] of variable.entries()) this.code.assign(register, fitted[index]);
  }

  #registerBytes(narrow: Narrow | undefined): number {
    return narrow ? this.#perRegister("i32") * (narrow.endsWith("16") ? 2 : 1) : this.machine.vectorBytes;
  }

  load(type: VectorType, address: Word, offset = 0, narrow?: Narrow): Pack {
    const step = this.#registerBytes(narrow);
    return this.#build(type, (index) =>
      this.code.value(type, { op: "load", offset: offset + index * step, narrow }, address),
    );
  }

  loadSplat(type: VectorType, address: Word, offset: number): Pack {
    return this.#repeat(this.code.value(type, { op: "loadSplat", offset }, address));
  }

  store(op: "store" | "stream", pack: Pack, address: Word, offset = 0, narrow?: Narrow): void {
    const step = this.#registerBytes(narrow);
    for (const [index, register] of pack.entries())
      this.code.effect({ op, offset: offset + index * step, narrow }, address, register);
  }

  bitcast(pack: Pack, type: VectorType): Pack {
    return typeOf(pack) === type ? pack : this.map(type, { op: "bitcast" }, pack);
  }

  /** Lane `i` of the result is lane `source(i)` of `pack`, or of `other` for numbers past the last lane. */
  permute(pack: Pack, source: (lane: number) => number, other: Pack = []): Pack {
    const [registers, count] = [[...pack, ...other], this.#perRegister(typeOf(pack))];
    return pack.map((_, index) => {
      const wanted = range(count).map((lane) => source(index * count + lane));
      const [first, second = first] = new Set(wanted.map((lane) => Math.floor(lane / count)));
      const lanes = wanted.map((lane) => (lane % count) + (Math.floor(lane / count) === first ? 0 : count));
      return this.#shuffle(registers[first], registers[second], (lane) => lanes[lane]);
    });
  }

  #shuffle(a: Register, b: Register, source: (lane: number) => number): Register {
    const lanes = range(this.#perRegister(a.type as VectorType)).map(source);
    return lanes.every((lane, index) => lane === index)
      ? a
      : this.code.value(a.type, { op: "shuffle", lanes }, a, b);
  }

  #pairs(pack: Pack, source: (lane: number) => number): Pack {
    return range(pack.length / 2).map((index) => this.#shuffle(pack[2 * index], pack[2 * index + 1], source));
  }

  convert(pack: Pack, type: VectorType): Pack {
    const from = typeOf(pack);
    const half = this.#perRegister("i64");
    const amongIntegers = !isFloatType(from) && !isFloatType(type);
    if (elementBytes(from) === elementBytes(type))
      return amongIntegers ? this.bitcast(pack, type) : this.map(type, { op: "convert" }, pack);
    if (elementBytes(type) === 8) {
      const halves = pack.flatMap((register) => [
        register,
        this.#shuffle(register, register, (lane) => half + (lane % half)),
      ]);
      return this.map(type, { op: "convert" }, halves);
    }
    if (amongIntegers) return this.#pairs(this.bitcast(pack, type), (lane) => 2 * lane);
    return this.#pairs(this.map(type, { op: "convert" }, pack), (lane) => (lane < half ? lane : lane + half));
  }

  /** A mask at the width of `like`. Any other pack already has it. */
  #fitted(pack: Pack, like: Pack): Pack {
    return pack.length === like.length ? pack : this.convert(pack, maskType(typeOf(like)));
  }

  bitwise(op: "and" | "or" | "xor", a: Pack, b: Pack): Pack {
    const type = typeOf(a);
    const bits = isFloatType(type) ? maskType(type) : type;
    return this.bitcast(
      this.map(bits, { op }, this.bitcast(a, bits), this.bitcast(this.#fitted(b, a), bits)),
      type,
    );
  }

  not(pack: Pack): Pack {
    return this.map(typeOf(pack), { op: "not" }, pack);
  }

  compare(op: Comparison, a: Pack, b: Pack): Pack {
    if (typeOf(a) !== "u64") return this.map(maskType(typeOf(a)), { op }, a, b);
    // Few vector units compare unsigned 64-bit lanes. Flipping the top bit maps their order onto the signed one.
    const [x, y] = [a, b].map((pack) =>
      this.bitwise("xor", this.bitcast(pack, "i64"), this.constant("i64", -(2n ** 63n))),
    );
    return this.compare(op, x, y);
  }

  select(mask: Pack, ifTrue: Pack, ifFalse: Pack): Pack {
    return this.map(
      typeOf(ifFalse),
      { op: "select" },
      this.#fitted(mask, ifFalse),
      this.#fitted(ifTrue, ifFalse),
      ifFalse,
    );
  }

  any(mask: Pack): Register {
    return this.code.value(
      "word",
      { op: "any" },
      mask.reduce((a, b) => this.code.value(a.type, { op: "or" }, a, b)),
    );
  }

  neg(x: Pack): Pack {
    const type = typeOf(x);
    return isFloatType(type)
      ? this.bitwise("xor", x, this.constant(type, -0))
      : this.apply("sub", this.constant(type, 0), x);
  }

  abs(x: Pack): Pack {
    const type = typeOf(x);
    if (!isFloatType(type)) return this.select(this.compare("lt", x, this.constant(type, 0)), this.neg(x), x);
    return this.bitwise(
      "and",
      x,
      type === "f32" ? this.constant("i32", 2 ** 31 - 1) : this.constant("i64", 2n ** 63n - 1n),
    );
  }

  min(a: Pack, b: Pack): Pack {
    if (!isFloatType(typeOf(a))) return this.select(this.compare("lt", a, b), a, b);
    // The two orders differ only for zeros and NaNs, where merging their bits keeps the minus sign or the NaN.
    return this.bitwise("or", this.apply("pmin", a, b), this.apply("pmin", b, a));
  }

  max(a: Pack, b: Pack): Pack {
    if (!isFloatType(typeOf(a))) return this.select(this.compare("lt", b, a), a, b);
    return this.neg(this.min(this.neg(a), this.neg(b)));
  }
}
