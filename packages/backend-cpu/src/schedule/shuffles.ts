// Fills registers with lanes from anywhere.
import { type Code, isAvx2, type Machine, type Register } from "./code.js";
import { funnel, type Lane, sourcesOf } from "./network.js";
import { range, type Vectors } from "./vectors.js";

/** AVX2 blends two registers quickly, but it is slow to permute one, and cannot permute two at once. */
export const prefersBlends = isAvx2;

/** The wanted lanes of the sources that need moving, in sets that can be blended first and then moved together. */
function blendable(wanted: readonly Lane[]): Lane[][] {
  const sets: Lane[][] = [];
  for (const source of sourcesOf(wanted.filter(({ lane }, at) => lane !== at))) {
    const own = wanted.filter((each) => each.source === source);
    const roomy = sets.find((set) => !set.some(({ lane }) => own.some((each) => each.lane === lane)));
    if (roomy) roomy.push(...own);
    else sets.push(own);
  }
  return sets;
}

/** Whether registers that each draw on this many sources take fewer shuffles if they are filled together. */
export const sharesShuffles = (machine: Pick<Machine, "vectorBytes">, sources: number): boolean =>
  !prefersBlends(machine) && sources > 3;

export function assemble(
  { code, machine }: Pick<Vectors, "code" | "machine">,
  registers: readonly (readonly Lane[])[],
): Register[] {
  if (prefersBlends(machine)) return registers.map((wanted) => blendTogether(code, wanted));
  // For one register, a chain of shuffles is as short, and some of it may be blends.
  const funnelled = registers.length > 1 ? funnel(code, registers) : registers;
  return funnelled.map((wanted) => shuffleTogether(code, wanted));
}

function blendTogether(code: Code, wanted: readonly Lane[]): Register {
  const blends = new Map<Register, Register>();
  for (const set of blendable(wanted)) {
    const sourceOf = (lane: number): Register => (set.find((each) => each.lane === lane) ?? set[0]).source;
    const blend = shuffleTogether(
      code,
      wanted.map((_, lane) => ({ source: sourceOf(lane), lane })),
    );
    for (const { source } of set) blends.set(source, blend);
  }
  return shuffleTogether(
    code,
    wanted.map(({ source, lane }) => ({ source: blends.get(source) ?? source, lane })),
  );
}

/** It takes a shuffle for each source after the first. A lane that is not yet filled stays put, which may allow a blend. */
function shuffleTogether(code: Code, wanted: readonly Lane[]): Register {
  const inPlace = range(wanted.length);
  const [first, ...rest] = sourcesOf(wanted);
  const shuffle = (lanes: number[], a: Register, b: Register): Register =>
    lanes.every((lane, at) => lane === at) ? a : code.value(first.type, { op: "shuffle", lanes }, a, b);
  const ofFirst = wanted.map(({ source, lane }, at) => (source === first ? lane : at));
  if (rest.length === 0) return shuffle(ofFirst, first, first);
  return rest.reduce((filled, next, index) => {
    const kept = index === 0 ? ofFirst : inPlace;
    const lanes = wanted.map(({ source, lane }, at) => (source === next ? wanted.length + lane : kept[at]));
    return shuffle(lanes, filled, next);
  }, first);
}
