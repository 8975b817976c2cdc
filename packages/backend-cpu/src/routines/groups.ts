// Scans and reductions by groups, without a sort: each element is folded into its group's entry in a table of states.
//
// Where lines are few, each is cut into parts, by the sizes alone. Every part is folded into a table of its own, and
// those are joined in order. That ends a reduction. A scan then takes each part again, from what came before it.
import { type Access, lowerStages, type Target } from "@opfuse/codegen/internal";
import type { Group, Operand } from "@opfuse/core";
import {
  type AroundLines,
  badIndexError,
  type Lines,
  linesOf,
  patternOf,
  structureKey,
} from "@opfuse/core/internal";
import { alignUp, unitOf } from "../schedule/block.js";
import { TASK_ELEMENTS } from "../tiling/problem.js";
import { blocksIn } from "./grid.js";
import {
  ELEMENT_GRID,
  ENTRY_GRID,
  elementPhase,
  entryPhase,
  fieldOf,
  groupScratchBytes,
  type LoweredFold,
} from "./group-phases.js";
import { GroupTable } from "./group-table.js";
import type { Phase } from "./phase.js";
import type { RoutinePlan } from "./plan.js";
import type { Argument, RoutineRun } from "./run.js";

const MAX_PARTS = 16;
/** Another part must have this many elements for each entry of its table, to be worth clearing and joining. */
const ELEMENTS_PER_ENTRY = 8;
/** A task's elements in one round, which takes a few milliseconds if every one misses the cache. */
const ROUND_ELEMENTS = 1 << 17;
/** The lines that a task takes side by side. */
const NEIGHBOURS = 8;
/** What an element costs here, in those of a plain sweep. */
const COST = 4;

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
  return { key: structureKey(group), fold: scans[0] ?? STATELESS, inputs, stores };
}

/** For results that do not depend on the state at all. */
const STATELESS = { element: [], identity: [], earlier: [], later: [], combined: [], outcome: [] };

export function planGroups(group: Group, target: Target): RoutinePlan {
  const [node] = group.nodes;
  const { dim, count, reverse } = node.attrs as { dim: number; count: number; reverse?: boolean };
  const scans = patternOf(node) === "scanBy";
  const lowered = lower(group, target);

  function layoutOf(access: Access): Lines {
    const { kind, operand } = access as Extract<Access, { kind: "input" | "output" }>;
    const operands: readonly Operand[] = kind === "input" ? group.inputs : group.outputs;
    return linesOf(operands, operands[operand].value, access.key === IDS ? 0 : dim) as Lines;
  }
  const [outer, size, inner]: AroundLines = (linesOf(group.inputs, node.inputs[0], dim) as Lines).sizes;
  const [origin, direction] = reverse ? [size - 1, -1] : [0, 1];

  function operandsIn(run: RoutineRun): Record<string, Argument> {
    const fields = [...lowered.inputs, ...lowered.stores.map(({ access }) => access)].flatMap((access) => {
      const lines = layoutOf(access);
      const [outerStride, along, innerStride] = lines.strides.map((stride) => stride * unitOf(access));
      return [
        [
          fieldOf(access, "first"),
          run[access.kind === "input" ? "input" : "output"](lines).at(origin * along),
        ],
        [fieldOf(access, "outer"), outerStride],
        [fieldOf(access, "along"), direction * along],
        [fieldOf(access, "inner"), innerStride],
      ];
    });
    return Object.fromEntries(fields);
  }

  const lines = outer * inner;
  const neighbours = Math.min(inner, NEIGHBOURS);
  const bands = outer * blocksIn([inner, neighbours]);
  const worthwhile = Math.min(
    MAX_PARTS / bands,
    size / (ELEMENTS_PER_ENTRY * count),
    (size * neighbours) / TASK_ELEMENTS,
  );
  // A scan in parts reads everything twice, which only several threads can make up for.
  const part = [
    size,
    alignUp(size / (worthwhile < (scans ? 4 : 1) ? 1 : Math.floor(worthwhile)), 64),
  ] as const;
  const parts = blocksIn(part);
  const round = Math.min(part[1], alignUp(ROUND_ELEMENTS / neighbours, 64));
  const tableBytes = alignUp(count * new GroupTable(lowered.fold).entryBytes, parts > 1 ? undefined : 8);
  const scratchBytes = groupScratchBytes(lowered);
  const entries = entryPhase(lowered, !scans);
  const absorb = !scans || parts > 1 ? elementPhase(lowered, "absorb") : undefined;
  const scan = scans ? elementPhase(lowered, "scan") : undefined;

  async function run(run: RoutineRun): Promise<void> {
    const shared = {
      ...operandsIn(run),
      tables: run.workspace(lines * parts * tableBytes),
      tableBytes,
      parts,
    };
    const linesWith = (elements: number) =>
      ({
        inner: [inner, neighbours],
        outer: [outer, Math.ceil(TASK_ELEMENTS / (COST * elements * neighbours))],
      }) as const;

    function overEntries(joins: number): Promise<void> {
      const step = Math.min(count, Math.ceil(TASK_ELEMENTS / (parts * neighbours)));
      const cuts = { group: [count, step], ...linesWith(step * parts) } as const;
      const work = { tasks: ENTRY_GRID.tasks(cuts), elements: COST * lines * parts * count, scratchBytes };
      return run.phase(entries, work, { ...shared, ...ENTRY_GRID.arguments(cuts), joins });
    }

    async function overElements(phase: Phase): Promise<void> {
      const cuts = { part, ...linesWith(round) };
      const [tasks, elements] = [ELEMENT_GRID.tasks(cuts), COST * lines * parts * round];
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

  return { phases: [entries, absorb, scan].filter((phase) => phase !== undefined), run };
}
