// Many calls become nodes of other ops. A message about such a node must name what the user called.
import type { Attrs, Node, Op, Tensor } from "@opfuse/core";
import { sourceOf } from "@opfuse/core/internal";

/** Keyed by attributes, which each reduction and routine has to itself, and which pass from its call to its node. */
const wholes = new WeakMap<Attrs, string>();

/** Notes that the reduction or routine that gave `result` is a part of the op `who`. */
export function partOf<T extends Tensor>(who: string, result: T): T {
  const source = sourceOf(result);
  if (source.kind === "result" && ["reduce", "composite"].includes(source.call.op.kind))
    wholes.set(source.call.attrs, who);
  return result;
}

/** For ops that only ever stand for a call of another. */
export const standsFor = new WeakMap<Op, string>();

/** As in `cumsum { skipNaN, by }`. */
export function withOptions(who: string, options: Readonly<Record<string, unknown>>): string {
  const given = Object.keys(options).filter((name) => options[name]);
  return given.length > 0 ? `${who} { ${given.join(", ")} }` : who;
}

export const nameAsCalled = ({ op, attrs }: Pick<Node, "op" | "attrs">): string =>
  wholes.get(attrs) ?? standsFor.get(op) ?? op.name;
