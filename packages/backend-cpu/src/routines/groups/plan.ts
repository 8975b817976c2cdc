// Scans and reductions by groups, without a sort: each element is folded into its group's entry in a table of states.
//
// Where lines are few, each is cut into parts, by the sizes alone. Every part is folded into a table of its own, and
// those are joined in order. That ends a reduction. A scan then takes each part again, from what came before it.
import { type Access, lowerStages, type Target } from "@opfuse/codegen/internal";
import type { Group, Operand } from "@opfuse/core";
import { badIndexError, type Lines, linesOf, patternOf, structureKey } from "@opfuse/core/internal";
import { alignUp, PADDING_BYTES, unitOf } from "../../schedule/block.js";
import type { Machine } from "../../schedule/code.js";
import { TASK_ELEMENTS } from "../../tiling/problem.js";
import { blocksIn } from "../phases/grid.js";
import type { Phase } from "../phases/phase.js";
import type { RoutinePlan } from "../phases/plan.js";
import type { Argument, RoutineRun } from "../phases/run.js";
import { inBands, suitsBands } from "./in-bands.js";
import { inLines } from "./in-lines.js";
import { ELEMENT_GRID, ENTRY_GRID } from "./method.js";
import { fieldsOf, type LoweredFold, operandsOf } from "./operands.js";
import { planOrigins } from "./origins.js";
import { entriesFor } from "./table.js";

const MAX_PARTS = 16;
/** Another part must have this many elements for each entry of its table, to be worth clearing and joining. */
const ELEMENTS_PER_ENTRY = 8;
/** Of a task in one round, which takes a few milliseconds if every element misses the cache. */
const ROUND_COST = 1 << 19;

/** Parts and rounds are whole vectors on every machine. */
const GRAIN = 64;

const IDS = "ids";

function lower(group: Group, target: Target): LoweredFold {
  const [node] = group.nodes;
  const { accesses, stages } = lowerStages(
    { ...group, nodes: [{ ...node, inputs: node.inputs.slice(0, -1) }] },
    target,
  );
  const operand = group.inputs.findIndex(({ value }) => value === node.inputs.at(-1));
  const ids: Access = { key: IDS, kind: "input", operand, dtype: "int32" };
  const inputs = [ids, ...accesses.filter(({ kind }) => kind === "input")];
  const [{ scans, stores }] = stages;
  return {
    key: structureKey(group),
    scans: patternOf(node) === "scanBy",
    fold: scans[0] ?? STATELESS,
    inputs,
    stores,
  };
}

/** For results that do not depend on the state at all. */
const STATELESS = { element: [], identity: [], earlier: [], later: [], combined: [], outcome: [] };

export function planGroups(group: Group, machine: Machine, target: Target): RoutinePlan {
  const [node] = group.nodes;
  if (patternOf(node) === "originsBy") return planOrigins(group);
  const { dim, count, reverse } = node.attrs as { dim: number; count: number; reverse?: boolean };
  const lowered = lower(group, target);
  const { scans } = lowered;

  function layoutOf(access: Access): Lines {
    const { kind, operand } = access as Extract<Access, { kind: "input" | "output" }>;
    const operands: readonly Operand[] = kind === "input" ? group.inputs : group.outputs;
    return linesOf(operands, operands[operand].value, access.key === IDS ? 0 : dim) as Lines;
  }
  const { sizes, strides } = linesOf(group.inputs, node.inputs[0], dim) as Lines;
  // A line's neighbours lie after `dim`, or if there are none, before it. A band takes those as if they came after.
  const [near, far] = sizes[2] > 1 ? [2, 0] : [0, 2];
  const abreast = { width: sizes[near], isContiguous: strides[near] === 1, entries: sizes[far] * count };
  const isBanded = suitsBands(abreast, machine);
  const inOrder = (axes: readonly number[]): readonly number[] =>
    isBanded ? [axes[far], axes[1], axes[near]] : axes;
  const [outer, size, inner] = inOrder(sizes);
  const method = isBanded ? inBands(lowered, machine, abreast) : inLines(lowered, machine, inner);
  const { neighbours, cost, scratchBytes } = method;
  const [origin, direction] = reverse ? [size - 1, -1] : [0, 1];

  function fieldsIn(run: RoutineRun, access: Access): [string, Argument][] {
    const lines = layoutOf(access);
    const [outerStride, along, innerStride] = inOrder(lines.strides).map((stride) => stride * unitOf(access));
    const first = (access.kind === "input" ? run.input(lines) : run.output(lines)).at(origin * along);
    const values = [first, outerStride, direction * along, innerStride];
    return fieldsOf(access).map((name, at) => [name, values[at]]);
  }

  const lines = outer * inner;
  const bands = outer * blocksIn([inner, neighbours]);
  const worthwhile = Math.min(
    MAX_PARTS / bands,
    size / (ELEMENTS_PER_ENTRY * count),
    (size * neighbours) / TASK_ELEMENTS,
  );
  // A scan in parts reads everything twice, which only several threads can make up for.
  const wanted = worthwhile < (scans ? 4 : 1) ? 1 : Math.floor(worthwhile);
  const part = [size, alignUp(size / wanted, GRAIN)] as const;
  const parts = blocksIn(part);
  const round = Math.min(part[1], alignUp(ROUND_COST / (cost * neighbours), GRAIN));
  const entries = entriesFor(count);
  const tableBytes = alignUp(entries * method.entryBytes, parts > 1 ? PADDING_BYTES : method.tableAlignment);
  const join = method.entryPhase;
  const absorb = !scans || parts > 1 ? method.elementPhase(false) : undefined;
  const scan = scans ? method.elementPhase(true) : undefined;

  async function run(run: RoutineRun): Promise<void> {
    const shared = {
      ...Object.fromEntries(operandsOf(lowered).flatMap((access) => fieldsIn(run, access))),
      entries,
      tables: run.workspace(outer * method.tables * parts * tableBytes),
      tableBytes,
      parts,
    };
    const linesWith = (elements: number) =>
      ({
        inner: [inner, neighbours],
        outer: [outer, Math.ceil(TASK_ELEMENTS / (cost * elements * neighbours))],
      }) as const;

    function overEntries(joins: number): Promise<void> {
      const step = Math.min(count, Math.ceil(TASK_ELEMENTS / (parts * neighbours)));
      const cuts = { group: [count, step], ...linesWith(step * parts) } as const;
      const work = { tasks: ENTRY_GRID.tasks(cuts), elements: cost * lines * parts * count, scratchBytes };
      return run.phase(join, work, { ...shared, ...ENTRY_GRID.arguments(cuts), joins });
    }

    async function overElements(phase: Phase): Promise<void> {
      const cuts = { part, ...linesWith(round) };
      const [tasks, elements] = [ELEMENT_GRID.tasks(cuts), cost * lines * parts * round];
      const work = { tasks, elements, scratchBytes, fault: () => badIndexError(count, undefined, "by.ids") };
      const args = { ...shared, ...ELEMENT_GRID.arguments(cuts), count, round, origin, direction };
      for (let done = 0; done < part[1]; done += round) await run.phase(phase, work, { ...args, done });
    }

    await overEntries(0);
    if (absorb) {
      await overElements(absorb);
      await overEntries(1);
    }
    if (scan) await overElements(scan);
  }

  return { phases: [join, absorb, scan].filter((phase) => phase !== undefined), run };
}
