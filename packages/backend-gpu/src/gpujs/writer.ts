// Expressions as the body of a gpu.js kernel. Every number is an argument: gpu.js has no literal for NaN, Inf or -0,
// and a compiler that could see a constant might simplify it away. Every value is a float, bools being 0 or 1.
import type { Expr } from "@opfuse/codegen/internal";
import { postOrder } from "@opfuse/core/internal";

const INFIX: Readonly<Record<string, string>> = {
  add: "+",
  sub: "-",
  mul: "*",
  div: "/",
  and: "*",
  eq: "===",
  lt: "<",
  le: "<=",
};

/** A function for gpu.js, and the values of those of its parameters that do not change between runs. */
export interface KernelText {
  readonly source: string;
  readonly parameters: readonly string[];
  readonly constants: Readonly<Record<string, number>>;
}

export type Names = Map<Expr, string>;

export class Writer {
  readonly #lines: string[] = [];
  readonly #parameters = new Set<string>();
  readonly #constants: Record<string, number> = {};
  readonly #constantNames: Names = new Map();

  parameter(name: string): string {
    this.#parameters.add(name);
    return name;
  }

  line(text: string): void {
    this.#lines.push(text);
  }

  define(value: string, keyword = "const"): string {
    const name = `v${this.#lines.length}`;
    this.line(`${keyword} ${name} = ${value};`);
    return name;
  }

  /** Quotient and remainder. */
  divide(dividend: string, divisor: string): [string, string] {
    const quotient = this.define(`quotient(${dividend}, ${divisor})`);
    return [quotient, this.define(`${dividend} - ${quotient} * ${divisor}`)];
  }

  /** `names` holds what has been computed so far, and gains what is computed now. */
  valueOf(root: Expr, names: Names, read: (expr: Expr) => string): string {
    postOrder(
      [root],
      ({ args }) => args,
      (expr) => names.has(expr),
      (expr) => {
        const args = expr.args.map((arg) => names.get(arg) as string);
        names.set(expr, expr.op === "read" ? this.define(read(expr)) : this.#compute(expr, args));
      },
    );
    return names.get(root) as string;
  }

  finish(result: string): KernelText {
    const parameters = [...this.#parameters];
    const body = [...this.#lines, `return ${result};`].map((line) => `  ${line}\n`).join("");
    return {
      source: `function (${parameters.join(", ")}) {\n${body}}`,
      parameters,
      constants: this.#constants,
    };
  }

  #constant(expr: Expr, value: number): string {
    const name = this.#constantNames.get(expr) ?? `constant${this.#constantNames.size}`;
    this.#constantNames.set(expr, name);
    this.#constants[name] = value;
    return this.parameter(name);
  }

  #compute(expr: Expr, args: readonly string[]): string {
    if (expr.op === "constant") return this.#constant(expr, Number(expr.value));
    if (expr.op === "scalar") return this.parameter(`scalar${expr.index}`);
    return expr.op === "convert" ? args[0] : this.define(this.#operation(expr, args));
  }

  #operation(expr: Expr, [a, b, c]: readonly string[]): string {
    switch (expr.op) {
      case "select":
        return `${a} > 0.5 ? ${b} : ${c}`;
      case "not":
        return `1 - ${a}`;
      case "xor":
        return `Math.abs(${a} - ${b})`;
      case "or":
        return `Math.max(${a}, ${b})`;
      case "neg":
        return `-${a}`;
      case "abs":
        return `Math.abs(${a})`;
      case "intrinsic":
        return `Math.${expr.name}(${a})`;
      case "eq":
      case "lt":
      case "le": {
        // A compiler may assume that nothing is NaN, so each operand that could be is tested by itself.
        const tests = [...new Set([a, b])]
          .filter((_, n) => expr.args[n].type === "f32" && expr.args[n].op !== "constant")
          .map((x) => `isNumber(${x}, ${this.parameter("infinity")})`);
        return [`(${a} ${INFIX[expr.op]} ${b} ? 1 : 0)`, ...tests].join(" * ");
      }
      default:
        return `${a} ${INFIX[expr.op]} ${b}`;
    }
  }
}
