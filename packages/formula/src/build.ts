// From a syntax tree to a graph. Only the forms named here mean anything, and only ops are ever called.
import { DTYPES, isTensor, OpfuseError, type Tensor, tensor } from "@opfuse/core";
import { isPlainObject, show } from "@opfuse/core/internal";
import { type OpFunction, type Registry, where } from "@opfuse/ops";
import type {
  AnyNode,
  BinaryExpression,
  CallExpression,
  Identifier,
  LogicalExpression,
  MemberExpression,
  ObjectExpression,
  UnaryExpression,
} from "acorn";
import { BINARY, type Operator, UNARY } from "./operators.js";
import { errorAt, MAX_NESTING, parse } from "./text.js";

/** What a formula gives: a tensor, or lists and objects of tensors, such as `cummax`'s values and indices. */
export type FormulaResult =
  | Tensor
  // Not an array type, which evaluate's mapped types would expand without end.
  | { [index: number]: FormulaResult }
  | { [name: string]: FormulaResult };

const CONSTANTS = new Map<string, unknown>([
  ["NaN", Number.NaN],
  ["Infinity", Infinity],
  ["undefined", undefined],
  ...DTYPES.map((dtype) => [dtype, dtype] as const),
]);

const isOp = (value: unknown): value is OpFunction => typeof value === "function" && "op" in value;
const parameterCount = ({ op }: OpFunction): number => op.signature.replace(/\{.*\}/, "").split(",").length;

export class Builder {
  constructor(
    private readonly text: string,
    private readonly inputs: ReadonlyMap<string, unknown>,
    private readonly ops: Registry,
  ) {}

  build(): FormulaResult {
    const root = parse(this.text);
    const value = this.#value(root);
    return this.#at(root.start, () => asResult(value));
  }

  #value(node: AnyNode): unknown {
    switch (node.type) {
      case "Literal":
        if (node.regex) break;
        return node.value;
      case "Identifier":
        return this.#name(node);
      case "ParenthesizedExpression":
        return this.#value(node.expression);
      case "UnaryExpression":
        return this.#unary(node);
      case "BinaryExpression":
      case "LogicalExpression":
        return this.#binary(node);
      case "ConditionalExpression":
        return this.#apply(
          node.start,
          { op: where },
          this.#values([node.test, node.consequent, node.alternate]),
        );
      case "CallExpression":
        return this.#call(node);
      case "MemberExpression":
        return this.#member(node);
      case "ArrayExpression":
        if (node.elements.includes(null)) break;
        return this.#values(node.elements as AnyNode[]);
      case "ObjectExpression":
        return this.#object(node);
      case "AssignmentExpression":
        throw this.#error(
          node.start,
          "formulas do not assign. Write options as { keepDims: true }, and compare with ==.",
        );
    }
    throw this.#unsupported(node);
  }

  #values(nodes: readonly AnyNode[]): unknown[] {
    return nodes.map((node) => this.#value(node));
  }

  #name({ name, start }: Identifier): unknown {
    if (this.inputs.has(name)) return this.inputs.get(name);
    if (CONSTANTS.has(name)) return CONSTANTS.get(name);
    const op = this.ops.get(name)?.op;
    if (op) throw this.#error(start, `${name} is an op. Call it: ${name}${op.signature}.`);
    const known =
      this.inputs.size > 0 ? `The inputs are ${show([...this.inputs.keys()])}` : "Give it a value";
    throw this.#error(start, `no input is named ${show(name)}. ${known}.`);
  }

  #unary({ operator, argument, start }: UnaryExpression): unknown {
    const operand = this.#value(argument);
    if (operator === "+") return operand;
    if (operator === "-" && typeof operand === "bigint") return -operand;
    return this.#apply(start, this.#operator(UNARY, operator, start), [operand]);
  }

  #binary({ operator, left, right }: BinaryExpression | LogicalExpression): unknown {
    const offset = this.text.indexOf(operator, left.end);
    const found = this.#operator(BINARY, operator, offset);
    // Python and JavaScript disagree on what 0 < x < 1 means.
    const compares = (side: AnyNode): boolean =>
      side.type === "BinaryExpression" && !!BINARY.get(side.operator)?.compares;
    if (found.compares && (compares(left) || compares(right)))
      throw this.#error(offset, "comparisons do not chain. Join them with &&, or add brackets.");
    return this.#apply(offset, found, [this.#value(left), this.#value(right)]);
  }

  #operator(table: ReadonlyMap<string, Operator>, symbol: string, offset: number): Operator {
    const found = table.get(symbol);
    if (found) return found;
    throw this.#error(
      offset,
      `there is no operator ${symbol}. Use one of ${[...table.keys()].join(" ")}, or an op.`,
    );
  }

  #apply(offset: number, { op, onNumbers }: Operator, args: readonly unknown[]): unknown {
    if (onNumbers && args.every((arg) => typeof arg === "number")) return onNumbers(...args);
    return this.#at(offset, () => op(...(args as never[])));
  }

  #call({ callee, arguments: args }: CallExpression): unknown {
    if (callee.type !== "Identifier")
      throw this.#error(callee.start, "only an op can be called. Write exp(x), not x.exp().");
    const { name, start } = callee;
    const op = [this.inputs.get(name), this.ops.get(name)].find(isOp);
    if (!op && name === "tensor") {
      const values = this.#values(args) as Parameters<typeof tensor>;
      return this.#at(start, () => tensor(...values));
    }
    if (!op) {
      const names = this.ops.list().map((each) => each.name);
      throw this.#error(start, `no op is named ${show(name)}. The ops are ${names.join(", ")}.`);
    }
    const extra = args[parameterCount(op)];
    if (extra)
      throw this.#error(extra.start, `too many arguments. The call is ${op.op.name}${op.op.signature}.`);
    return this.#apply(start, { op }, this.#values(args));
  }

  #member({ object, property, computed }: MemberExpression): unknown {
    const owner = this.#value(object);
    if (computed || property.type !== "Identifier")
      throw this.#error(property.start, "formulas do not index. Use slice() or gather().");
    const parts = isPlainObject(owner) ? owner : {};
    if (Object.hasOwn(parts, property.name)) return parts[property.name];
    const names = Object.keys(parts).map((key) => `.${key}`);
    const remedy =
      names.length > 0
        ? `Use ${names.join(" or ")}`
        : "Only a result with parts, such as cummax's, takes a dot";
    throw this.#error(property.start, `there is no .${property.name} here. ${remedy}.`);
  }

  #object({ properties }: ObjectExpression): object {
    const entries = new Map<string, unknown>();
    for (const property of properties) {
      if (property.type !== "Property" || property.computed) throw this.#unsupported(property);
      const { key, value } = property;
      const name = key.type === "Literal" ? String(key.value) : (key as Identifier).name;
      if (entries.has(name))
        throw this.#error(key.start, `${show(name)} is given twice. Rename or drop one.`);
      entries.set(name, this.#value(value));
    }
    return Object.fromEntries(entries);
  }

  /** An op's own error keeps its code, and gains a column. */
  #at<T>(offset: number, build: () => T): T {
    try {
      return build();
    } catch (error) {
      throw error instanceof OpfuseError ? errorAt(this.text, offset, error.message, error.code) : error;
    }
  }

  #error(offset: number, message: string): OpfuseError {
    return errorAt(this.text, offset, message);
  }

  #unsupported({ start, end }: AnyNode): OpfuseError {
    const source = show(this.text.slice(start, end));
    return this.#error(
      start,
      `${source} has no meaning in a formula. Use names, numbers, operators and ops.`,
    );
  }
}

function asResult(value: unknown, depth = 0): FormulaResult {
  if (isTensor(value)) return value;
  if (typeof value === "number" || typeof value === "bigint" || typeof value === "boolean")
    return tensor(value);
  // The depth stops an input that contains itself.
  const convert = (part: unknown): FormulaResult => asResult(part, depth + 1);
  if (depth <= MAX_NESTING && Array.isArray(value)) return value.map(convert);
  if (depth <= MAX_NESTING && isPlainObject(value))
    return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, convert(part)]));
  throw new OpfuseError("DTYPE", `the result holds ${show(value)}. Make it of tensors and numbers.`);
}
