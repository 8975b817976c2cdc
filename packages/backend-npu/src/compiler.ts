// Chooses between CANN's operators and a generated kernel. Nothing here touches the card.
import { type Group, type Node, OpfuseError, type Value } from "@opfuse/core";
import { contiguousLayout, domainOf } from "@opfuse/core/internal";
import { lowerToKernel } from "./fusion/lower.js";
import { printKernel } from "./fusion/print.js";
import { dtypesOf, VECTOR_DTYPES, vectorize, vectorRule } from "./fusion/vector.js";
import type { Catalog, ProgramBuilder } from "./library/builder.js";
import { lowerToLibrary } from "./library/lower.js";
import type { VectorUnit } from "./products.js";
import type { Program } from "./program.js";

/** Why some ops that have vector code may not use it. */
export interface Setback {
  readonly reason: string;
  affects(node: Node): boolean;
}

/** What generated kernels are trusted with on this card. */
export interface Fusion {
  readonly unit?: VectorUnit;
  readonly setbacks: readonly Setback[];
}

export const noFusion = (problem: string): Fusion => ({
  setbacks: [{ reason: `the NPU runs op by op, because ${problem}`, affects: () => true }],
});

/** Nodes as a group whose operands are contiguous. */
export function groupOf(nodes: readonly Node[], results: readonly Value[]): Group {
  const made = new Set(nodes.flatMap((node) => node.outputs));
  const given = [...new Set(nodes.flatMap((node) => node.inputs))].filter((value) => !made.has(value));
  const stored = (values: readonly Value[]) =>
    values.map((value) => ({ value, ...contiguousLayout(value.shape) }));
  return {
    shape: domainOf(nodes[0]),
    nodes,
    inputs: stored(given.filter((value) => !value.scalar)),
    scalars: given.filter((value) => value.scalar),
    outputs: stored(results),
  };
}

export function complete(program: ProgramBuilder, { nodes }: Group): Program {
  if (!program.missing) return program;
  throw new OpfuseError(
    "UNSUPPORTED",
    `npu: ${nodes.map(({ op }) => op.name).join(", ")} needs ${program.missing}, which this card or its CANN lacks. ` +
      "Install all of CANN's operator packages, or use another backend.",
  );
}

export class Compiler {
  constructor(
    private readonly catalog: Catalog,
    private readonly fusion: Fusion,
    private readonly tile: number | undefined,
  ) {}

  supports(node: Node): boolean {
    return !this.standsAlone(node) || !lowerToLibrary(this.catalog, groupOf([node], node.outputs)).missing;
  }

  standsAlone(node: Node): string | undefined {
    const setback = this.fusion.setbacks.find(({ affects }) => affects(node));
    if (setback) return setback.reason;
    if (!vectorRule(node.op)) return `${node.op.name} is a call to CANN's operator library`;
    const other = dtypesOf(node).find((dtype) => !VECTOR_DTYPES.includes(dtype));
    return other && `generated kernels have no ${other}`;
  }

  /** A lone op goes to the library where it can, which needs no compiling. */
  compile(group: Group): Program {
    const { unit } = this.fusion;
    const opByOp = lowerToLibrary(this.catalog, group);
    const generates =
      unit && (group.nodes.length > 1 || (opByOp.missing && !this.standsAlone(group.nodes[0])));
    const kernel = generates && printKernel(vectorize(group), unit, this.tile);
    return complete(kernel ? lowerToKernel(this.catalog, group, kernel) : opByOp, group);
  }
}
