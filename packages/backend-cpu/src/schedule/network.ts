// Fills several registers from the same many sources. By itself, each would take a shuffle for every source. Here the
// sources are merged two by two, and a merge serves as many registers as it has room for, so n of each take about
// n log n shuffles, as in a transpose.
import type { Code, Register } from "./code.js";
import { range } from "./vectors.js";

export interface Lane {
  readonly source: Register;
  readonly lane: number;
}

/** Where a wanted element has got to. `rank` is the place of its first source among all. */
interface Traveller {
  source: Register;
  lane: number;
  readonly rank: number;
}

/** One shuffle. Its picks are numbered through both sources. */
interface Merge {
  readonly sources: readonly Register[];
  picks: readonly number[];
  readonly travellers: Traveller[];
}

export const sourcesOf = (lanes: readonly Lane[]): Register[] => [
  ...new Set(lanes.map(({ source }) => source)),
];

/** Gives the wanted lanes again, where they are once no register needs more than two sources. */
export function funnel(code: Code, wanted: readonly (readonly Lane[])[]): Lane[][] {
  const width = wanted[0].length;
  // Registers that were made one after another tend to be wanted together.
  const order = sourcesOf(wanted.flat()).sort((a, b) => a.id - b.id);
  const registers = wanted.map((lanes) =>
    lanes.map((each): Traveller => ({ ...each, rank: order.indexOf(each.source) })),
  );
  for (let span = 2; span < order.length; span *= 2) {
    const unfinished = registers.filter((lanes) => sourcesOf(lanes).length > 2);
    for (const group of range(Math.ceil(order.length / span))) {
      const merges: Merge[] = [];
      for (const lanes of unfinished) {
        const travellers = lanes.filter(({ rank }) => Math.floor(rank / span) === group);
        board(
          merges,
          travellers.sort((a, b) => a.rank - b.rank),
          width,
        );
      }
      for (const { sources, picks, travellers } of merges) {
        const lanes = range(width).map((lane) => picks[lane] ?? lane);
        const merged = code.value(sources[0].type, { op: "shuffle", lanes }, ...sources);
        for (const traveller of travellers) traveller.source = merged;
      }
    }
  }
  return registers;
}

/** One register's elements, from at most two sources, join the first merge of those two that has room for them all. */
function board(merges: Merge[], travellers: readonly Traveller[], width: number): void {
  const sources = sourcesOf(travellers);
  if (sources.length < 2) return;
  const own = travellers.map(({ source, lane }) => sources.indexOf(source) * width + lane);
  const picksWith = ({ picks }: Merge): number[] => [...new Set([...picks, ...own])];
  const takes = (merge: Merge): boolean =>
    merge.sources.every((source, at) => source === sources[at]) && picksWith(merge).length <= width;
  if (!merges.some(takes)) merges.push({ sources, picks: [], travellers: [] });
  const merge = merges.find(takes) as Merge;
  merge.picks = picksWith(merge);
  merge.travellers.push(...travellers);
  for (const [at, traveller] of travellers.entries()) traveller.lane = merge.picks.indexOf(own[at]);
}
