// Expressions as WGSL statements.
import type { Expr, MachineType } from "@opfuse/codegen/internal";
import type { Numeric } from "@opfuse/core";
import { postOrder } from "@opfuse/core/internal";
import { inLibrary } from "./library.js";

export const TYPES: Readonly<Record<MachineType, string>> = {
  bool: "bool",
  i32: "i32",
  u32: "u32",
  f32: "u32",
  i64: "vec2u",
  u64: "vec2u",
  f64: "vec2u",
};

const INFIX: Readonly<Record<string, string>> = {
  add: "+",
  sub: "-",
  mul: "*",
  and: "&",
  or: "|",
  xor: "!=",
  eq: "==",
  lt: "<",
  le: "<=",
};

/** A number's bits in a machine type, low word first. */
export function wordsOf(value: Numeric, type: MachineType): number[] {
  if (type === "f32") return [...new Uint32Array(Float32Array.of(Number(value)).buffer)];
  if (type === "f64") return [...new Uint32Array(Float64Array.of(Number(value)).buffer)];
  return [...new Uint32Array(BigUint64Array.of(BigInt(value)).buffer)].slice(
    0,
    TYPES[type] === "vec2u" ? 2 : 1,
  );
}

export function literal(value: Numeric, type: MachineType): string {
  if (type === "bool") return String(Boolean(value));
  if (type === "i32") return `i32(${value})`;
  const words = wordsOf(value, type).map((word) => `0x${word.toString(16)}u`);
  return words.length > 1 ? `vec2u(${words.join(", ")})` : words[0];
}

/** An i64 uses the u64 version of whatever does not depend on its sign. */
const libraryName = (name: string): string | undefined => [name, name.replace("i64", "u64")].find(inLibrary);

function operation(expr: Expr, args: readonly string[]): string {
  const [a, b, c] = args;
  const from = expr.args[0].type;
  const call = (name: string): string => `${name}(${args.join(", ")})`;
  switch (expr.op) {
    case "select":
      return `select(${c}, ${b}, ${a})`;
    case "not":
      return `!${a}`;
    case "shl":
    case "shr":
      return `${a} ${expr.op === "shl" ? "<<" : ">>"} ${expr.by}u`;
    case "convert":
    case "bitcast": {
      const conversion = expr.op === "convert" && libraryName(`${from}_to_${expr.type}`);
      if (conversion) return call(conversion);
      return TYPES[from] === TYPES[expr.type] ? a : call(`bitcast<${TYPES[expr.type]}>`);
    }
    default: {
      if (expr.op === "eq" && from === "f32" && a === b) return `!is_nan(${a})`;
      const own = libraryName(`${expr.op === "intrinsic" ? expr.name : expr.op}_${from}`);
      if (own) return call(own);
      if (expr.op === "neg") return `${TYPES[from]}() - ${a}`;
      if (expr.op === "xor" && from !== "bool") return `${a} ^ ${b}`;
      return expr.op in INFIX ? `${a} ${INFIX[expr.op]} ${b}` : call(expr.op);
    }
  }
}

export const indent = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

export const block = (head: string, body: readonly string[]): string[] => [`${head} {`, ...indent(body), "}"];

export interface Surroundings {
  fresh(): string;
  /** A scalar, read or gather. */
  load(expr: Expr, args: readonly string[]): string;
  /** The value of an expression that has already been computed elsewhere. */
  recall?(expr: Expr): string | undefined;
}

/** A block of statements, in which each expression is computed at most once. */
export class Scope {
  readonly lines: string[] = [];
  readonly #names = new Map<Expr, string>();

  constructor(private readonly around: Surroundings) {}

  /** Binds a fold's variables to the parts of a state. */
  bind(variables: readonly Expr[], state: string): this {
    for (const [part, variable] of variables.entries()) this.#define(variable, `${state}.part${part}`);
    return this;
  }

  computed(expr: Expr): string | undefined {
    return this.#names.get(expr);
  }

  valueOf(root: Expr): string {
    postOrder(
      [root],
      (expr) => (expr.op === "rare" ? [expr.args[0], expr.args[2]] : expr.args),
      (expr) => this.#find(expr) !== undefined,
      (expr) => this.#compute(expr),
    );
    return this.#find(root) as string;
  }

  #find(expr: Expr): string | undefined {
    const known = this.#names.get(expr);
    if (known) return known;
    const recalled = this.around.recall?.(expr);
    return recalled && this.#define(expr, recalled);
  }

  // Even constants get a `let`, since WGSL rejects constant expressions that overflow.
  #define(expr: Expr, value: string, keyword = "let"): string {
    const name = this.around.fresh();
    this.lines.push(`${keyword} ${name} = ${value};`);
    this.#names.set(expr, name);
    return name;
  }

  #compute(expr: Expr): void {
    if (expr.op === "constant") this.#define(expr, literal(expr.value, expr.type));
    else if (expr.op === "rare") this.#branch(expr);
    else {
      const args = expr.args.map((arg) => this.valueOf(arg));
      const loads = expr.op === "scalar" || "access" in expr;
      this.#define(expr, loads ? this.around.load(expr, args) : operation(expr, args));
    }
  }

  #branch(expr: Expr): void {
    const [condition, ifTrue, ifFalse] = expr.args;
    const inner = new Scope({ ...this.around, recall: (outer) => this.#find(outer) });
    const value = inner.valueOf(ifTrue);
    const name = this.#define(expr, this.valueOf(ifFalse), "var");
    this.lines.push(...block(`if (${this.valueOf(condition)})`, [...inner.lines, `${name} = ${value};`]));
  }
}
