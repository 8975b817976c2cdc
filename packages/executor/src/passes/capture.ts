// From the user's tensors to a graph. Walking back from the results drops dead code, and numbering each node
// by its op and inputs merges common subexpressions.
import { type Node, type Numeric, OpfuseError, type Tensor, type Value } from "@opfuse/core";
import {
  type Call,
  inputsOf,
  type LateNumber,
  MAX_NODES,
  postOrder,
  sizeOf,
  sourceOf,
} from "@opfuse/core/internal";
import type { Graph, ScalarValue } from "../graph.js";

export interface Capture {
  readonly graph: Graph;
  /** Equal for graphs that differ only in their data and numbers. */
  readonly key: string;
  /** The tensors behind the graph's inputs. */
  readonly inputs: readonly Tensor[];
  readonly numbers: readonly (Numeric | LateNumber)[];
}

interface Numbered extends Value {
  readonly id: number;
}

const isEmpty = (tensor: Tensor): boolean => sizeOf(tensor.shape) === 0;
const dependencies = (tensor: Tensor): readonly Tensor[] => (isEmpty(tensor) ? [] : inputsOf(tensor));

function numberKey(value: Numeric | LateNumber): string {
  if (typeof value === "object") return value.key;
  return Object.is(value, -0) ? "-0" : String(value);
}

export function capture(roots: readonly Tensor[]): Capture {
  const values = new Map<Tensor, Numbered>();
  const computed = new Map<string, Numbered[]>();
  const inputs: Tensor[] = [];
  const numbers: (Numeric | LateNumber)[] = [];
  const nodes: Node[] = [];
  let key = "";
  let nextId = 0;
  const numbered = (tensor: Tensor): Numbered => values.get(tensor) as Numbered;

  function operand(tensor: Tensor): Value {
    const source = sourceOf(tensor);
    if (source.kind !== "number") return numbered(tensor);
    // Each use has a slot of its own, so that numbers which happen to be equal do not change the plan.
    const scalar: ScalarValue = {
      dtype: tensor.dtype,
      shape: [],
      scalar: true,
      from: { number: numbers.length },
    };
    numbers.push(source.value);
    return scalar;
  }

  function resultsOf({ op, attrs, inputs: args, results }: Call): Numbered[] {
    let structure = `${op.id}${JSON.stringify(attrs)}${results[0].dtype}[${results[0].shape}]`;
    let constants = "";
    for (const arg of args) {
      const source = sourceOf(arg);
      structure += ` ${source.kind === "number" ? arg.dtype : numbered(arg).id}`;
      if (source.kind === "number") constants += `|${numberKey(source.value)}`;
    }
    const known = computed.get(structure + constants);
    if (known) return known;

    if (nodes.length === MAX_NODES) {
      throw new OpfuseError(
        "LIMIT",
        `The graph has more than ${MAX_NODES} nodes. Evaluate it in parts, keeping them resident.`,
      );
    }
    const outputs = results.map(({ dtype, shape }) => ({ dtype, shape, id: nextId++ }));
    nodes.push({ op, attrs, inputs: args.map(operand), outputs });
    computed.set(structure + constants, outputs);
    key += `${structure};`;
    return outputs;
  }

  function visit(tensor: Tensor): void {
    const [source, { dtype, shape }] = [sourceOf(tensor), tensor];
    if (source.kind === "result" && !isEmpty(tensor)) {
      values.set(tensor, resultsOf(source.call)[source.index]);
      return;
    }
    values.set(tensor, { dtype, shape, id: nextId++ });
    key += `${dtype}[${shape}];`;
    // An empty tensor is known without running anything, so no backend ever sees one.
    if (!isEmpty(tensor)) inputs.push(tensor);
  }

  postOrder(roots, dependencies, (tensor) => values.has(tensor) || sourceOf(tensor).kind === "number", visit);
  const results = roots.map(numbered);
  return {
    graph: { inputs: inputs.map(numbered), nodes, results },
    key: `${key}${results.map(({ id }) => id)}`,
    inputs,
    numbers,
  };
}
