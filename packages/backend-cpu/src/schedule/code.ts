// The instruction set that both engines print: structured control flow, machine words, and vectors of one width.
import type { DType, Numeric } from "@opfuse/core";

export interface Machine {
  readonly vectorBytes: number;
  readonly fma: boolean;
  /** Loads, stores and rounds float16 in hardware. */
  readonly float16: boolean;
  /** Has stores that bypass the cache. */
  readonly streams: boolean;
}

/** A full vector of such elements. Masks are i32 or i64 vectors whose lanes are all ones or all zeros. */
export type VectorType = "i32" | "u32" | "i64" | "u64" | "f32" | "f64";

export interface Register {
  readonly id: number;
  /** A word is an unsigned address or count. Its arithmetic wraps, which is how negative strides work. */
  readonly type: VectorType | "word";
}

export type Word = Register | number;

export type WordOp = "add" | "sub" | "mul" | "div" | "rem" | "and" | "or" | "eq" | "ne" | "lt";

/** `pmin` gives its second operand on a tie or a NaN. */
export type VectorOp =
  | "add"
  | "sub"
  | "mul"
  | "div"
  | "sqrt"
  | "fma"
  | "pmin"
  | "and"
  | "or"
  | "xor"
  | "not"
  | "eq"
  | "lt"
  | "le"
  | "roundToFloat16";

/** Memory holds a vector's own elements, unless this names a narrower dtype. */
export type Narrow = Extract<DType, "int8" | "uint8" | "int16" | "uint16" | "float16">;

export type Operation =
  | { readonly op: WordOp | VectorOp | "move" | "select" | "bitcast" }
  /** Between lane widths, the narrow side is the low half of its vector. */
  | { readonly op: "convert" }
  | { readonly op: "shl" | "shr"; readonly by: number }
  | { readonly op: "constant"; readonly lanes: readonly Numeric[] }
  /** Picks from the lanes of two vectors, numbered through both. */
  | { readonly op: "shuffle"; readonly lanes: readonly number[] }
  /** `splat` spreads a word over an i32 vector; `any` gives a word that is nonzero if a mask has a lane set. */
  | { readonly op: "splat" | "any" }
  /** (address). `loadParameter` reads a word that is stored as a double; `loadSplat` repeats one element. */
  | { readonly op: "load" | "loadSplat" | "loadParameter"; readonly offset: number; readonly narrow?: Narrow }
  /** (address, vector). A `stream` address is a multiple of 16. */
  | { readonly op: "store" | "stream"; readonly offset: number; readonly narrow?: Narrow }
  /** (address). Only a hint, so the address need not be valid. */
  | { readonly op: "prefetch"; readonly offset: number }
  /** (to, from) */
  | { readonly op: "copy"; readonly bytes: number }
  /** On 32-bit counters. `increment` gives the old value. */
  | { readonly op: "load32" | "atomicLoad" | "atomicStore" | "atomicIncrement" }
  /** Lets another thread run for a moment. (the address of a word that is usually zero) */
  | { readonly op: "pause" }
  | { readonly op: "if"; readonly body: Block; readonly otherwise: Block; readonly unlikely: boolean }
  /** Runs `head`, and goes on with `body` and round again for as long as its argument is then nonzero. */
  | { readonly op: "while"; readonly head: Block; readonly body: Block };

export type Instruction = Operation & { readonly result?: Register; readonly args: readonly Word[] };
export type Block = readonly Instruction[];

/** A function of two words, the addresses of the launch's block and of this thread's scratch. */
export interface Program {
  /** The first two are the parameters. */
  readonly registers: readonly Register[];
  /** Sets the registers that hold constants, before anything else. */
  readonly constants: Block;
  readonly body: Block;
}

export const elementBytes = (type: Register["type"]): number => (type.endsWith("64") ? 8 : 4);

export class Code {
  readonly #registers: Register[] = [];
  readonly #constants = new Map<string, Instruction>();
  #block: Instruction[] = [];
  readonly block = this.#register("word");
  readonly scratch = this.#register("word");

  #register(type: Register["type"]): Register {
    const register = { id: this.#registers.length, type };
    this.#registers.push(register);
    return register;
  }

  #nested(build: () => void): Block {
    const outer = this.#block;
    const inner: Instruction[] = [];
    this.#block = inner;
    build();
    this.#block = outer;
    return inner;
  }

  value(type: Register["type"], operation: Operation, ...args: Word[]): Register {
    const result = this.#register(type);
    this.#block.push({ result, args, ...operation });
    return result;
  }

  effect(operation: Operation, ...args: Word[]): void {
    this.#block.push({ result: undefined, args, ...operation });
  }

  constant(type: VectorType, lanes: readonly Numeric[]): Register {
    const key = `${type} ${lanes.map((lane) => (Object.is(lane, -0) ? "-0" : lane))}`;
    const known = this.#constants.get(key) ?? {
      op: "constant",
      lanes,
      result: this.#register(type),
      args: [],
    };
    this.#constants.set(key, known);
    return known.result as Register;
  }

  /** A register of its own, which `assign` may change. */
  variable(initial: Word): Register {
    return this.value(typeof initial === "number" ? "word" : initial.type, { op: "move" }, initial);
  }

  assign(result: Register, value: Word): void {
    this.#block.push({ op: "move", result, args: [value] });
  }

  word(op: WordOp, a: Word, b: Word): Register {
    return this.value("word", { op }, a, b);
  }

  add = (a: Word, b: Word): Register => this.word("add", a, b);
  sub = (a: Word, b: Word): Register => this.word("sub", a, b);
  mul = (a: Word, b: Word): Register => this.word("mul", a, b);
  eq = (a: Word, b: Word): Register => this.word("eq", a, b);
  lt = (a: Word, b: Word): Register => this.word("lt", a, b);
  choose = (condition: Word, a: Word, b: Word): Register =>
    this.value("word", { op: "select" }, condition, a, b);
  min = (a: Word, b: Word): Register => this.choose(this.lt(a, b), a, b);
  /** `base + index * step` */
  at = (base: Word, index: Word, step: Word): Register => this.add(base, this.mul(index, step));
  advance = (variable: Register, by: Word): void => this.assign(variable, this.add(variable, by));

  when(condition: Word, body: () => void, otherwise = (): void => {}): void {
    this.effect(
      { op: "if", body: this.#nested(body), otherwise: this.#nested(otherwise), unlikely: false },
      condition,
    );
  }

  seldom(condition: Word, body: () => void): void {
    this.effect({ op: "if", body: this.#nested(body), otherwise: [], unlikely: true }, condition);
  }

  while(condition: () => Word, body: () => void): void {
    let test: Word = 0;
    const head = this.#nested(() => {
      test = condition();
    });
    this.effect({ op: "while", head, body: this.#nested(body) }, test);
  }

  /** Counts from zero while below `end`. */
  count(end: Word, step: number, body: (index: Register) => void): void {
    const index = this.variable(0);
    this.while(
      () => this.lt(index, end),
      () => {
        body(index);
        this.advance(index, step);
      },
    );
  }

  finish(): Program {
    return { registers: this.#registers, constants: [...this.#constants.values()], body: this.#block };
  }
}
