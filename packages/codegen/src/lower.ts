// From a group of op-level nodes to a sweep.
import type { Group, Node, Value } from "@opfuse/core";
import { applicationOf, foldOf, interpret } from "@opfuse/core/internal";
import { type Expr, machineTypeOf, reachable } from "./expr.js";
import { ElementLowering } from "./primitives.js";
import type { Access, Store, Sweep, SweepFold, Target } from "./sweep.js";

export function lowerGroup(group: Group, target: Target): Sweep {
  const lowering = new ElementLowering(target);
  const { b } = lowering;
  const values = new Map<Value, Expr>();
  const reduced = new Set<Value>();
  const scans: SweepFold[] = [];
  const reductions: SweepFold[] = [];

  const index = (among: "scan" | "reduction" | "all", count = false): Expr =>
    b.make({ op: "read", access: { key: `${among} ${count}`, kind: "index", among, count } }, "i32");
  const operandOf = (value: Value): number => group.inputs.findIndex((input) => input.value === value);

  function exprOf(value: Value): Expr {
    const { dtype } = value;
    const known = values.get(value);
    if (known) return known;
    if (!value.scalar) {
      const operand = operandOf(value);
      const access: Access = { key: `input ${operand}`, kind: "input", operand, dtype };
      return lowering.fromStorage(dtype, (type) => b.make({ op: "read", access }, type));
    }
    const scalar = b.make(
      { op: "scalar", index: group.scalars.indexOf(value) },
      dtype === "bool" ? "i32" : machineTypeOf(dtype),
    );
    return dtype === "bool" ? b.not(b.eq(scalar, 0)) : scalar;
  }

  function lowerGather({ inputs: [source, positions] }: Node, node: number): Expr {
    const access: Access = {
      key: `line ${node}`,
      kind: "gathered",
      operand: operandOf(source),
      dtype: source.dtype,
      node,
    };
    return lowering.fromStorage(source.dtype, (type) =>
      b.make({ op: "gather", access }, type, [exprOf(positions)]),
    );
  }

  function lowerFold(node: Node): Expr[] {
    const among = node.op.kind === "scan" ? "scan" : "reduction";
    const { state, identity, lift, combine, finish, settlesAt } = foldOf(node, target.float64);
    const [earlier, later, outcome] = [0, 1, 2].map(() =>
      state.map((dtype) => b.variable(machineTypeOf(dtype))),
    );
    (among === "scan" ? scans : reductions).push({
      element: interpret(lift, [...node.inputs.map(exprOf), index(among)], lowering),
      identity: state.map((dtype, part) => lowering.constant(identity[part], dtype)),
      combined: interpret(combine, [...earlier, ...later], lowering),
      earlier,
      later,
      outcome,
      settlesAt,
    });
    if (among === "reduction") for (const output of node.outputs) reduced.add(output);
    return interpret(finish, [...outcome, index(among, true)], lowering);
  }

  function lowerNode(node: Node, position: number): Expr[] {
    switch (node.op.kind) {
      case "map":
        return [lowering.apply(applicationOf(node), node.inputs.map(exprOf))];
      case "arange":
        return [index("all")];
      case "gather":
        return [lowerGather(node, position)];
      default:
        return lowerFold(node);
    }
  }

  for (const [position, node] of group.nodes.entries()) {
    for (const [part, expr] of lowerNode(node, position).entries()) values.set(node.outputs[part], expr);
  }
  const stores: Store[] = [];
  const reducedStores: Store[] = [];
  for (const [operand, { value }] of group.outputs.entries()) {
    const access: Access = { key: `output ${operand}`, kind: "output", operand, dtype: value.dtype };
    (reduced.has(value) ? reducedStores : stores).push({
      access,
      value: lowering.toStorage(value.dtype, exprOf(value)),
    });
  }
  return withoutDeadState({ scans, stores, reductions, reducedStores });
}

/** Drops the parts of each fold's state that no store depends on, such as the indices of a cummax. */
function withoutDeadState({ scans, stores, reductions, reducedStores }: Omit<Sweep, "accesses">): Sweep {
  const written = [...stores, ...reducedStores];
  const live = reachable(written.map(({ value }) => value));

  function trim(fold: SweepFold): SweepFold[] {
    const kept = new Set([...fold.outcome.keys()].filter((part) => live.has(fold.outcome[part])));
    for (const part of kept) {
      const used = reachable([fold.combined[part]]);
      for (const other of fold.outcome.keys())
        if (used.has(fold.earlier[other]) || used.has(fold.later[other])) kept.add(other);
    }
    const only = (parts: readonly Expr[]): Expr[] => parts.filter((_, part) => kept.has(part));
    const [element, identity, earlier, later, combined, outcome] = [
      fold.element,
      fold.identity,
      fold.earlier,
      fold.later,
      fold.combined,
      fold.outcome,
    ].map(only);
    for (const expr of reachable(element)) live.add(expr);
    return kept.size === 0 ? [] : [{ ...fold, element, identity, earlier, later, combined, outcome }];
  }

  const liveReductions = reductions.flatMap(trim);
  const liveScans = scans.toReversed().flatMap(trim).reverse();
  const read = [...live].flatMap((expr) => ("access" in expr ? [expr.access] : []));
  const accesses = [...read, ...written.map(({ access }) => access)];
  return { accesses, scans: liveScans, stores, reductions: liveReductions, reducedStores };
}
