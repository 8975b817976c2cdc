// From a group of op-level nodes to a sweep.
import type { Group, Node, Value } from "@opfuse/core";
import { applicationOf, foldOf, interpret, levelOf, patternOf, resultLevelOf } from "@opfuse/core/internal";
import { type Expr, machineTypeOf } from "./expr.js";
import { ElementLowering } from "./primitives.js";
import { intoStages, type PlacedFold, type PlacedStore } from "./stages.js";
import type { Access, IndexAxes, StagedSweep, Sweep, SweepFold, Target } from "./sweep.js";

export function lowerStages(group: Group, target: Target): StagedSweep {
  const lowering = new GroupLowering(group, target);
  for (const position of group.nodes.keys()) lowering.add(position);
  return intoStages(lowering.folds, lowering.stores());
}

/** For a backend whose groups have one stage. */
export function lowerGroup(group: Group, target: Target): Sweep {
  const { accesses, stages } = lowerStages(group, target);
  return { accesses, ...stages[0] };
}

const indexAccess = (among: IndexAxes, count: boolean, node?: number): Access => ({
  key: `${among} ${count}${node === undefined ? "" : ` ${node}`}`,
  kind: "index",
  among,
  count,
  node,
});

class GroupLowering {
  readonly folds: PlacedFold[] = [];
  readonly #elements: ElementLowering;
  readonly #computed = new Map<Value, { expr: Expr; node: Node; depth: number }>();

  constructor(
    private readonly group: Group,
    private readonly target: Target,
  ) {
    this.#elements = new ElementLowering(target);
  }

  add(position: number): void {
    const node = this.group.nodes[position];
    const depth = this.#depthOf(node) + Number(node.op.kind === "reduce");
    for (const [part, expr] of this.#lower(node, position).entries())
      this.#computed.set(node.outputs[part], { expr, node, depth });
  }

  stores(): PlacedStore[] {
    return this.group.outputs.map(({ value }, operand) => {
      const { expr, node, depth } = this.#computed.get(value) as { expr: Expr; node: Node; depth: number };
      const access: Access = { key: `output ${operand}`, kind: "output", operand, dtype: value.dtype };
      return {
        access,
        value: this.#elements.toStorage(value.dtype, expr),
        level: resultLevelOf(node),
        depth,
      };
    });
  }

  /** How many reductions, one after another, must end before a node can be computed. */
  #depthOf({ inputs }: Node): number {
    return Math.max(0, ...inputs.map((input) => this.#computed.get(input)?.depth ?? 0));
  }

  #lower(node: Node, position: number): Expr[] {
    if (patternOf(node) === "shift") return [this.#shift(node, position)];
    switch (node.op.kind) {
      case "map":
        return [this.#elements.apply(applicationOf(node), this.#operands(node))];
      case "arange":
        return [this.#index("all", false)];
      case "gather":
        return [this.#gather(node, position)];
      default:
        return this.#fold(node, position);
    }
  }

  #index(among: IndexAxes, count: boolean, node?: number): Expr {
    return this.#elements.b.make({ op: "read", access: indexAccess(among, count, node) }, "i32");
  }

  #operandOf(value: Value): number {
    return this.group.inputs.findIndex((input) => input.value === value);
  }

  #operands({ inputs }: Node): Expr[] {
    return inputs.map((value) => this.#exprOf(value));
  }

  #exprOf(value: Value): Expr {
    return this.#computed.get(value)?.expr ?? (value.scalar ? this.#scalar(value) : this.#read(value));
  }

  #scalar(value: Value): Expr {
    const { b } = this.#elements;
    const operation = { op: "scalar", index: this.group.scalars.indexOf(value) } as const;
    if (value.dtype !== "bool") return b.make(operation, machineTypeOf(value.dtype));
    return b.not(b.eq(b.make(operation, "i32"), 0));
  }

  #read(value: Value, shift?: number): Expr {
    const [operand, { dtype }] = [this.#operandOf(value), value];
    const key = shift === undefined ? `input ${operand}` : `shifted ${shift}`;
    const access: Access = { key, kind: "input", operand, dtype, shift };
    return this.#elements.fromStorage(dtype, (type) => this.#elements.b.make({ op: "read", access }, type));
  }

  #gather({ inputs: [source, positions] }: Node, node: number): Expr {
    const [operand, { dtype }] = [this.#operandOf(source), source];
    const access: Access = { key: `gathered ${node}`, kind: "gathered", operand, dtype, node };
    return this.#elements.fromStorage(dtype, (type) =>
      this.#elements.b.make({ op: "gather", access }, type, [this.#exprOf(positions)]),
    );
  }

  /** What is in memory is read at another place. What the kernel computes is held back. */
  #shift(node: Node, position: number): Expr {
    const { b } = this.#elements;
    const [x, fill] = node.inputs;
    const [source, size] = [false, true].map((count) => this.#index("source", count, position));
    const isInside = b.not(b.or(b.lt(source, 0), b.le(size, source)));
    const moved = this.#computed.has(x) ? this.#delayed(node, position) : this.#read(x, position);
    return b.select(isInside, moved, this.#exprOf(fill));
  }

  #delayed(node: Node, position: number): Expr {
    const { b } = this.#elements;
    const element = [this.#exprOf(node.inputs[0])];
    const [earlier, later, outcome] = [0, 1, 2].map(() => [b.variable(element[0].type)]);
    const span = { kind: "delay", length: indexAccess("span", true, position) } as const;
    const identity = [b.constant(0, element[0].type)];
    this.#place(node, { element, identity, earlier, later, combined: later, outcome, span });
    return outcome[0];
  }

  #fold(node: Node, position: number): Expr[] {
    const elements = this.#elements;
    const { b } = elements;
    const { state, identity, lift, combine, finish, settlesAt } = foldOf(node, this.target.float64);
    const among = node.op.kind !== "reduce" ? "scan" : levelOf(node) === "row" ? "rows" : "reduction";
    const isWindow = patternOf(node) === "window";
    const [earlier, later, outcome] = [0, 1, 2].map(() =>
      state.map((dtype) => b.variable(machineTypeOf(dtype))),
    );
    this.#place(node, {
      element: interpret(lift, [...this.#operands(node), this.#index(among, false)], elements),
      identity: state.map((dtype, part) => elements.constant(identity[part], dtype)),
      combined: interpret(combine, [...earlier, ...later], elements),
      earlier,
      later,
      outcome,
      settlesAt,
      span: isWindow ? { kind: "window", length: indexAccess("span", true, position) } : undefined,
    });
    const count = isWindow
      ? b.arithmetic("min", b.add(this.#index("scan", false), 1), this.#index("span", true, position))
      : this.#index(among, true);
    return interpret(finish, [...outcome, count], elements);
  }

  #place(node: Node, fold: SweepFold): void {
    this.folds.push({ fold, level: resultLevelOf(node), depth: this.#depthOf(node) });
  }
}
