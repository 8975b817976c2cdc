// Warnings for labels that do not line up: between two tables, or within the column that makes the groups.
import { show } from "@opfuse/core/internal";
import {
  type AxisLabels,
  type Dimension,
  firstDifference,
  type Groups,
  type Level,
  labelsAt,
} from "./dimensions.js";
import { OLDEST_FIRST, reading, type Warning } from "./warning.js";

/** More labels than this are ids, which nobody has typed. */
const MAX_LABELS_COMPARED = 20_000;

/** Whether the two should agree, if their axes are to be combined by position. */
function areAlike(a: Level, b: Level, axis: AxisLabels["kind"]): boolean {
  if (a.kind !== "text" && a.kind === b.kind) return true;
  // Columns of other names are often meant to pair, as prices do with volumes. The same names in another order are not.
  if (axis === "columns") return String(a.labels.toSorted()) === String(b.labels.toSorted());
  return a.name === b.name;
}

function mismatchOf(pair: readonly Dimension[], levels: readonly Level[]): Warning | undefined {
  const axes = pair.map((each, at) => ({ ...each, levels: [levels[at]] }));
  const position = firstDifference(axes[0], axes[1]);
  if (position < 0) return undefined;
  const [{ kind }] = pair;
  const places = axes.map((each) => `${show(labelsAt(each, position)[0])} in ${each.tables[0].name}`);
  const problem = `The ${kind} are paired by position, but ${kind.slice(0, -1)} ${position} is ${places.join(" and ")}.`;

  const falling = axes.filter(
    ({ tables, levels: [{ name }] }) => tables[0].table.dates.get(name) === "falling",
  );
  if (kind !== "rows" || falling.length !== 1)
    return { problem: `${problem} Give both files the same ${kind}, in the same order.`, remedies: [] };
  const [
    {
      tables,
      levels: [{ name: sortBy }],
    },
  ] = falling;
  return { problem, remedies: [reading(tables, { sortBy }, OLDEST_FIRST)] };
}

/** For the first of these pairs of axes whose labels should agree and do not. */
export function clashWarnings(clashes: readonly (readonly Dimension[])[]): Warning[] {
  const seen = new Set<Dimension>();
  for (const [a, b] of clashes) {
    if (a.kind !== b.kind || (seen.has(a) && seen.has(b))) continue;
    seen.add(a).add(b);
    // Dates come first, since sorting by them is a remedy.
    for (const level of a.levels.toSorted((p, q) => Number(q.kind === "date") - Number(p.kind === "date"))) {
      const other = b.levels.find((each) => areAlike(level, each, a.kind));
      const warning = other && mismatchOf([a, b], [level, other]);
      if (warning) return [warning];
    }
  }
  return [];
}

/** For groups that are likely not those meant: "BOLT", "bolt" and "BOLT." are one name, typed in several ways. */
export function groupWarnings({ name, column }: Groups): Warning[] {
  if (column.count > MAX_LABELS_COMPARED) return [];
  if (column.labels[0] === null)
    return [{ problem: `${show(name)} is empty, so all rows are one group.`, remedies: [] }];
  const spellings = new Map<string, string>();
  for (const label of column.labels) {
    if (label === null) continue;
    const plain = label
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s\0]|\.$/g, "");
    const other = spellings.get(plain);
    spellings.set(plain, label);
    if (other === undefined) continue;
    const problem = `${show(other)} and ${show(label)} are different groups of ${show(name)}. If they are one, spell them alike in the file.`;
    return [{ problem, remedies: [] }];
  }
  return [];
}
