// The instruction set that both engines print: structured control flow, machine words, and vectors of one width.
import type { DType, Numeric } from "@opfuse/core";

export interface Machine {
  readonly vectorBytes: number;
  readonly fma: boolean;
  /** Loads, stores and rounds float16 in hardware. */
  readonly float16: boolean;
  /** Has stores that bypass the cache. */
  readonly streams: boolean;
  /** Divides a vector about as quickly as it would multiply by a reciprocal, and check and correct the product. */
  readonly dividesQuickly?: boolean;
  /** Fetches scattered lines much sooner into its second cache than into its first, which has few misses in flight. */
  readonly prefetchesFar?: boolean;
}

/** What sets apart processors that have one instruction set. None of it changes a result. */
export type Traits = Pick<Machine, "dividesQuickly" | "prefetchesFar">;

/** No other machine has vectors of this width. */
export const isAvx2 = ({ vectorBytes }: Pick<Machine, "vectorBytes">): boolean => vectorBytes === 32;

/** A full vector of such elements. Masks are i32 or i64 vectors whose lanes are all ones or all zeros. */
export type VectorType = "i32" | "u32" | "i64" | "u64" | "f32" | "f64";

export interface Register {
  readonly id: number;
  /** A word is an unsigned address or count. Its arithmetic wraps, which is how negative strides work. */
  readonly type: VectorType | "word";
}

export type Word = Register | number;

/** A shift is by less than 32. */
export type WordOp =
  "add" | "sub" | "mul" | "div" | "rem" | "and" | "or" | "eq" | "ne" | "lt" | "shiftLeft" | "shiftRight";

/**
 * `pmin` and `pmax` are for floats, and give their second operand on a tie or a NaN. `min` and `max` are for 32-bit integers.
 * `shiftRight` moves unsigned lanes by a word, which is less than their bits.
 */
export type VectorOp =
  | "add"
  | "sub"
  | "mul"
  | "div"
  | "sqrt"
  | "fma"
  | "pmin"
  | "pmax"
  | "min"
  | "max"
  | "and"
  | "or"
  | "xor"
  | "not"
  | "shiftRight"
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
  /** (address, vector). A `stream` address is a multiple of 16, and a `streamWhole` one of the vector's size. */
  | { readonly op: "store" | "stream" | "streamWhole"; readonly offset: number; readonly narrow?: Narrow }
  /** (address, vector). Stores only the first lane. */
  | { readonly op: "storeFirst"; readonly offset: number }
  /** (address) and (address, word): the low bytes of a word, whose others load as zeros. */
  | { readonly op: "loadUnsigned" | "storeUnsigned"; readonly offset: number; readonly bytes: 1 | 2 | 4 }
  /** (address, stride) and (address, stride, vector): the pieces of a wide vector lie `stride` apart. */
  | { readonly op: "loadPieces" | "storePieces" }
  /** (address) and (address, word), in a slot of 8 bytes. */
  | { readonly op: "loadWord" | "storeWord"; readonly offset: number }
  /** (address). Only a hint, so the address need not be valid. What is not needed `soon` stays out of the nearest cache. */
  | { readonly op: "prefetch"; readonly offset: number; readonly soon: boolean }
  /** (to, from): 1, 2, 4, 8 or 16 bytes. */
  | { readonly op: "copy"; readonly bytes: number }
  /** On 32-bit counters. `increment` gives the old value. */
  | { readonly op: "atomicLoad" | "atomicStore" | "atomicIncrement" }
  /** Lets another thread run for a moment. (the address of a word that is usually zero) */
  | { readonly op: "pause" }
  /** (block, scratch, ...arguments) */
  | { readonly op: "call"; readonly callee: Procedure }
  | ({ readonly op: "if"; readonly otherwise: Body; readonly unlikely: boolean } & Nest)
  /** Runs `head`, and goes on with `body` and round again for as long as its argument is then nonzero. */
  | ({ readonly op: "while"; readonly head: Body } & Nest);

interface Nest {
  readonly body: Body;
  /** The registers from outside that any of its parts assigns. */
  readonly assigned: readonly Register[];
}

export type Instruction = Operation & { readonly result?: Register; readonly args: readonly Word[] };
export type Body = readonly Instruction[];

/** A function of words. The first two are the addresses of the launch's block and of this thread's scratch. */
export interface Procedure {
  readonly name: string;
  readonly arity: number;
  /** The parameters come first. */
  readonly registers: readonly Register[];
  /** Sets the registers that hold constants, before anything else. */
  readonly constants: Body;
  readonly body: Body;
}

/** The last is the kernel. Each calls only those before it. */
export type Program = readonly Procedure[];

/** The part of a vector within which every machine shuffles quickly, and all the alignment that an array promises. */
export const PIECE_BYTES = 16;

export const elementBytes = (type: Register["type"]): number => (type.endsWith("64") ? 8 : 4);

/** A condition and what to do if it holds, or `false` for a case that is left out. */
export type Case = readonly [Word, () => void] | false;

export class Code {
  readonly #registers: Register[] = [];
  readonly #constants = new Map<string, Instruction>();
  readonly #callees = new Set<Procedure>();
  #body: Instruction[] = [];
  #assigned = new Set<Register>();
  readonly block = this.#register("word");
  readonly scratch = this.#register("word");
  readonly args: readonly Register[];

  constructor(
    private readonly name = "kernel",
    args = 0,
  ) {
    this.args = Array.from({ length: args }, () => this.#register("word"));
  }

  #register(type: Register["type"]): Register {
    const register = { id: this.#registers.length, type };
    this.#registers.push(register);
    return register;
  }

  #nested(build: () => void): Body {
    const outer = this.#body;
    const inner: Instruction[] = [];
    this.#body = inner;
    build();
    this.#body = outer;
    return inner;
  }

  /** Gives the registers that there already are and that `build` assigns. */
  #assignedBy(build: () => void): Register[] {
    const outer = this.#assigned;
    const known = this.#registers.length;
    this.#assigned = new Set();
    build();
    const assigned = [...this.#assigned].filter(({ id }) => id < known);
    for (const register of assigned) outer.add(register);
    this.#assigned = outer;
    return assigned;
  }

  value(type: Register["type"], operation: Operation, ...args: Word[]): Register {
    const result = this.#register(type);
    this.#body.push({ result, args, ...operation });
    return result;
  }

  effect(operation: Operation, ...args: Word[]): void {
    this.#body.push({ result: undefined, args, ...operation });
  }

  constant(type: VectorType, lanes: readonly Numeric[]): Register {
    const distinct = lanes.every((lane) => Object.is(lane, lanes[0])) ? [lanes[0]] : lanes;
    const key = `${type} ${distinct.map((lane) => (Object.is(lane, -0) ? "-0" : lane))}`;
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
    this.#body.push({ result, args: [value], op: "move" });
    this.#assigned.add(result);
  }

  word(op: WordOp, a: Word, b: Word): Register {
    const result = this.#register("word");
    this.#body.push({ result, args: [a, b], op });
    return result;
  }

  add = (a: Word, b: Word): Register => this.word("add", a, b);
  sub = (a: Word, b: Word): Register => this.word("sub", a, b);
  mul = (a: Word, b: Word): Register => this.word("mul", a, b);
  eq = (a: Word, b: Word): Register => this.word("eq", a, b);
  lt = (a: Word, b: Word): Register => this.word("lt", a, b);
  and = (a: Word, b: Word): Register => this.word("and", a, b);
  or = (a: Word, b: Word): Register => this.word("or", a, b);
  not = (a: Word): Register => this.eq(a, 0);
  choose = (condition: Word, a: Word, b: Word): Register =>
    this.value("word", { op: "select" }, condition, a, b);
  min = (a: Word, b: Word): Register => this.choose(this.lt(a, b), a, b);
  max = (a: Word, b: Word): Register => this.choose(this.lt(a, b), b, a);
  /** `a - b`, or zero if that would be negative. */
  excess = (a: Word, b: Word): Register => this.sub(a, this.min(a, b));
  /** `base + index * step` */
  at = (base: Word, index: Word, step: Word): Register => this.add(base, this.mul(index, step));
  advance = (variable: Register, by: Word): void => this.assign(variable, this.add(variable, by));

  loadUnsigned(address: Word, offset = 0, bytes: 1 | 2 | 4 = 4): Register {
    return this.value("word", { op: "loadUnsigned", offset, bytes }, address);
  }

  storeUnsigned(address: Word, value: Word, offset = 0, bytes: 1 | 2 | 4 = 4): void {
    this.effect({ op: "storeUnsigned", offset, bytes }, address, value);
  }

  copy(to: Word, from: Word, bytes: number): void {
    this.effect({ op: "copy", bytes }, to, from);
  }

  call(program: Program, ...args: Word[]): void {
    for (const procedure of program) this.#callees.add(procedure);
    this.effect({ op: "call", callee: program[program.length - 1] }, this.block, this.scratch, ...args);
  }

  #if(condition: Word, ifTrue: () => void, ifFalse: (() => void) | undefined, unlikely: boolean): void {
    if (typeof condition === "number") {
      (condition ? ifTrue : ifFalse)?.();
      return;
    }
    let body: Body = [];
    let otherwise: Body = [];
    const assigned = this.#assignedBy(() => {
      body = this.#nested(ifTrue);
      if (ifFalse) otherwise = this.#nested(ifFalse);
    });
    this.effect({ op: "if", body, otherwise, unlikely, assigned }, condition);
  }

  /** Of a condition that is a number, only the branch that it takes is built. */
  when(condition: Word, body: () => void, otherwise?: () => void): void {
    this.#if(condition, body, otherwise, false);
  }

  /** Runs the first case whose condition holds. */
  firstOf([first, ...rest]: readonly Case[]): void {
    if (first) this.when(first[0], first[1], () => this.firstOf(rest));
    else if (rest.length > 0) this.firstOf(rest);
  }

  seldom(condition: Word, body: () => void): void {
    this.#if(condition, body, undefined, true);
  }

  while(condition: () => Word, turn: () => void): void {
    let test: Word = 0;
    let head: Body = [];
    let body: Body = [];
    const assigned = this.#assignedBy(() => {
      head = this.#nested(() => {
        test = condition();
      });
      body = this.#nested(turn);
    });
    this.effect({ op: "while", head, body, assigned }, test);
  }

  /** Counts from `start` while below `end`. */
  count(end: Word, step: Word, body: (index: Register) => void, start: Word = 0): void {
    const index = this.variable(start);
    this.while(
      () => this.lt(index, end),
      () => {
        body(index);
        this.advance(index, step);
      },
    );
  }

  finish(): Program {
    const [name, arity, constants] = [this.name, 2 + this.args.length, [...this.#constants.values()]];
    return [...this.#callees, { name, arity, registers: this.#registers, constants, body: this.#body }];
  }
}
