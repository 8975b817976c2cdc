// Calls as data, the form in which fixtures and random graphs hold them.
import { OpfuseError, type Tensor } from "@opfuse/core";
import { isPlainObject, show } from "@opfuse/core/internal";
import { builtins, type Registry } from "@opfuse/ops";
import { pullback } from "./pullback.js";
import { USER_FOLDS } from "./user-folds.js";

/** The ops that a call may name. */
export const OPS: Registry = builtins.with(...USER_FOLDS);

/** An argument is another call, `{ input }`, a list or record of arguments, or a literal, which may be `{ number }` or `{ bigint }`. */
export interface Call {
  readonly op: string;
  readonly args: readonly unknown[];
}

/** One tensor, or several by name, as `cummax` gives. */
export type Parts<T> = Readonly<Record<string, T>>;

export const isCall = (arg: unknown): arg is Call => isPlainObject(arg) && "op" in arg;

/** JSON has no bigints, and loses -0, NaN and the infinities. */
function literal(arg: unknown): unknown {
  if (!isPlainObject(arg)) return arg;
  if ("number" in arg) return Number(arg.number);
  return "bigint" in arg ? BigInt(arg.bigint as string) : arg;
}

function buildArgument(arg: unknown, inputs: Parts<Tensor>): unknown {
  if (Array.isArray(arg)) return arg.map((item) => buildArgument(item, inputs));
  if (isPlainObject(arg) && "input" in arg) return inputs[arg.input as string];
  if (!isCall(arg)) {
    const value = literal(arg);
    return isPlainObject(value) ? mapParts(value, (field) => buildArgument(field, inputs)) : value;
  }
  const op = (arg.op === pullback.op.name ? pullback : OPS.get(arg.op)) as
    | ((...args: unknown[]) => unknown)
    | undefined;
  if (op) return op(...arg.args.map((item) => buildArgument(item, inputs)));
  throw new OpfuseError(
    "CONFIG",
    `${arg.op} is no built-in op. Install matching versions of opfuse's packages.`,
  );
}

/** The names of the values that an argument reads. */
export function inputsOf(arg: unknown): string[] {
  if (isPlainObject(arg) && "input" in arg) return [arg.input as string];
  return Array.isArray(arg) || isPlainObject(arg) ? Object.values(arg).flatMap(inputsOf) : [];
}

/** A lone tensor becomes the part named "result". */
export const partsOf = <T>(result: T | Parts<T>): Parts<T> =>
  isPlainObject(result) ? (result as Parts<T>) : { result: result as T };

export const build = (call: Call, inputs: Parts<Tensor>): Parts<Tensor> =>
  partsOf(buildArgument(call, inputs) as Tensor);

export const mapParts = <T, U>(parts: Parts<T>, change: (part: T, name: string) => U): Parts<U> =>
  Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, change(part, name)]));

/** As it would be written in JavaScript. */
export function spell(arg: unknown): string {
  if (Array.isArray(arg)) return `[${arg.map(spell).join(", ")}]`;
  if (isCall(arg)) return `${arg.op}(${arg.args.map(spell).join(", ")})`;
  const value = literal(arg);
  if (!isPlainObject(value)) return Object.is(value, -0) ? "-0" : show(value);
  if ("input" in value) return value.input as string;
  const fields = Object.entries(value).map(([key, field]) => `${key}: ${spell(field)}`);
  return fields.length > 0 ? `{ ${fields.join(", ")} }` : "{}";
}
