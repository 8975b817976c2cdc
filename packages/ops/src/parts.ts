// Some ops are plain compositions, which leave no node of their own. A message about a part must name what the user called.
import type { Attrs, Node, Tensor } from "@opfuse/core";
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

export const nameAsCalled = ({ op, attrs }: Node): string => wholes.get(attrs) ?? op.name;
