// Scans within a tile. Between tiles their carries live in scratch, and in an innermost loop, in registers.
import type { SweepFold } from "@opfuse/codegen/internal";
import type { Word } from "./code.js";
import { assign, combine, type State, scanLanes, stateOf, variables } from "./folds.js";
import type { Frame } from "./frame.js";
import type { Scope } from "./scope.js";
import type { InnerLoop } from "./tile.js";

/** One scan during one innermost loop. */
export interface Scanner {
  /** Gives the scan's outcome to the scope of one vector. */
  step(scope: Scope): void;
  end(): void;
}

export const carryAddress = (frame: Frame, loop: InnerLoop): Word =>
  frame.own("carriesAt", loop.slot("carry"), frame.carries.bytes);

/** A scan's carry, in registers of its own. `continues` is whether an earlier tile has left one. */
export function loadCarry(frame: Frame, scan: SweepFold, address: Word, continues: Word): State {
  const { code, vectors, carries } = frame;
  const carry = variables(vectors, stateOf(frame.scope, scan.identity));
  code.when(continues, () => assign(vectors, carry, carries.load(address, scan.outcome)));
  return carry;
}

export function startScan(frame: Frame, scan: SweepFold, loop: InnerLoop, continues: Word): Scanner {
  const address = carryAddress(frame, loop);
  const carry = loadCarry(frame, scan, address, continues);
  const advance = (scope: Scope, element: State): State => {
    if (frame.variant.inner === "width") return scanLanes(scope, scan, carry, element);
    assign(frame.vectors, carry, combine(scope, scan, carry, element));
    return carry;
  };
  return {
    step: (scope) => scope.bind(scan.outcome, advance(scope, stateOf(scope, scan.element))),
    end: () => frame.carries.store(address, scan.outcome, carry),
  };
}
