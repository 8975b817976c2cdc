// Away from the ends of its axis, a window is full and a shift has something to read. So a long walk down gets a second
// loop for that steady state, which keeps no counts, masks nothing, and has shorter chains.
import type { Expr } from "@opfuse/codegen/internal";
import type { Register } from "./code.js";
import type { Frame } from "./frame.js";
import { isCount, type StagePlan } from "./recall.js";
import type { Scanner } from "./scans.js";
import type { Scope } from "./scope.js";
import type { Tile } from "./tile.js";
import type { InnerLoop } from "./walk.js";

/** What the steady state takes each of some conditions to be. */
export type Assumptions = ReadonlyMap<Expr, boolean>;

/** No edge is near. A test of what is then the same throughout, such as whether a window has enough values, passes. */
export function assumptionsOf({ computed }: StagePlan): Assumptions {
  const assumptions = new Map<Expr, boolean>();
  const settled = new Set<Expr>();
  const isFixed = (expr: Expr): boolean => expr.uniform || isCount(expr) || settled.has(expr);
  for (const expr of computed) {
    const [condition, , otherwise] = expr.args;
    if (expr.op === "select" && expr.atEdge) {
      assumptions.set(condition, false);
      if (isCount(otherwise)) settled.add(expr);
      continue;
    }
    if (expr.op === "select" && settled.has(condition)) assumptions.set(condition, true);
    if (expr.op !== "gather" && expr.args.some((arg) => settled.has(arg)) && expr.args.every(isFixed))
      settled.add(expr);
  }
  return assumptions;
}

export function assume(scope: Scope, assumptions: Assumptions): Scope {
  for (const [condition, holds] of assumptions) scope.bind([condition], [scope.vectors.mask(holds)]);
  return scope;
}

/** Whether nothing needs masking, and the assumptions hold at both ends of the loop, and so at each of its steps. */
export function isSteady(
  frame: Frame,
  tile: Tile,
  loop: InnerLoop,
  scanners: readonly Scanner[],
  assumptions: Assumptions,
): Register {
  const { code, vectors } = frame;
  const ends = [0, code.sub(frame.extent("height"), 1)].map((step) => loop.placeAt(step));
  const failures = ends.flatMap(({ read }) => {
    const scope = frame.scope.child(read);
    return [...assumptions].map(([condition, holds]) =>
      holds ? vectors.not(scope.value(condition)) : scope.value(condition),
    );
  });
  const fails = vectors.any(failures.reduce((a, b) => vectors.bitwise("or", a, b), vectors.mask(false)));
  // Lanes past the last row do no harm, unless they are combined with the others.
  const { isPartial } = frame.variant.reducesLanes ? ends[0] : tile;
  const obstacles = [isPartial, ...scanners.flatMap(({ isWarming }) => isWarming ?? [])];
  return code.not(obstacles.reduce(code.or, fails));
}
