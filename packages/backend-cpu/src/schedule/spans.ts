// Windows and delays. Each lane walks down a row of its own, and keeps a ring of its last `length` states in scratch.
//
// A window is van Herk's and Gil and Werman's. The row is cut into stretches of `length`, and a window is a suffix of
// one and a prefix of the next. The prefix is a running state. Once a stretch is complete, one backward pass turns its
// elements in the ring into suffixes. That makes three combines an element, and nothing is ever subtracted.
import type { Access, SweepFold } from "@opfuse/codegen/internal";
import type { Register, Word } from "./code.js";
import { assign, combine, type State, StateLayout, stateOf, variables } from "./folds.js";
import type { Frame } from "./frame.js";
import { hold } from "./held.js";
import { carryAt, type Scanner } from "./scans.js";
import type { InnerLoop } from "./walk.js";

class Ring {
  readonly first: Register;
  /** One entry past the last, where a window keeps its identity. */
  readonly end: Register;
  readonly cursor: Register;
  readonly entryBytes: number;
  readonly #layout: StateLayout;

  constructor(
    private readonly frame: Frame,
    private readonly fold: SweepFold,
    lengthAccess: Access,
    loop: InnerLoop,
  ) {
    const { code } = frame;
    this.#layout = new StateLayout(frame.vectors, fold.outcome);
    this.entryBytes = this.#layout.bytes;
    const length = frame.of(lengthAccess, "start");
    const area = frame.inScratch(frame.of(lengthAccess, "areaAt"));
    this.first = code.at(area, loop.carrySlot, code.mul(code.add(length, 1), this.entryBytes));
    this.end = code.at(this.first, length, this.entryBytes);
    const phase = code.word("rem", frame.cursor("height"), length);
    this.cursor = code.variable(code.at(this.first, phase, this.entryBytes));
  }

  /** Of an element, only the parts that vary are kept. */
  load(address: Word, as: "element" | "state"): State {
    const { element, outcome } = this.fold;
    return outcome.flatMap((part, index) =>
      as === "element" && element[index].uniform
        ? stateOf(this.frame.scope, [element[index]])
        : this.#layout.load(address, [part]),
    );
  }

  store(address: Word, as: "element" | "state", state: State): void {
    const { element, outcome } = this.fold;
    for (const [index, part] of outcome.entries())
      if (as === "state" || !element[index].uniform) this.#layout.store(address, [part], [state[index]]);
  }
}

export function startDelay(frame: Frame, delay: SweepFold, length: Access, loop: InnerLoop): Scanner {
  const { code } = frame;
  const ring = new Ring(frame, delay, length, loop);
  return {
    step(scope) {
      scope.bind(delay.outcome, ring.load(ring.cursor, "element"));
      ring.store(ring.cursor, "element", stateOf(scope, delay.element));
      const next = code.add(ring.cursor, ring.entryBytes);
      code.assign(ring.cursor, code.choose(code.eq(next, ring.end), ring.first, next));
    },
    end() {},
  };
}

export function startWindow(frame: Frame, window: SweepFold, length: Access, loop: InnerLoop): Scanner {
  const { code, vectors } = frame;
  const ring = new Ring(frame, window, length, loop);
  const position = frame.cursor("height");
  const prefix = hold(frame, carryAt(frame, window, loop.state.carry, position), true);
  const identity = stateOf(frame.scope, window.identity);
  ring.store(ring.end, "state", identity);
  // In the first stretch every suffix is the identity.
  const floor = code.variable(code.choose(code.lt(position, frame.of(length, "start")), ring.end, 0));

  function endStretch(): void {
    const entry = code.variable(code.sub(ring.end, ring.entryBytes));
    const suffix = variables(vectors, ring.load(entry, "element"));
    ring.store(entry, "state", suffix);
    const second = code.add(ring.first, ring.entryBytes);
    code.while(
      () => code.lt(second, entry),
      () => {
        code.assign(entry, code.sub(entry, ring.entryBytes));
        assign(vectors, suffix, combine(frame.scope, window, ring.load(entry, "element"), suffix));
        ring.store(entry, "state", suffix);
      },
    );
    prefix.set(identity);
    code.assign(ring.cursor, ring.first);
    code.assign(floor, 0);
  }

  return {
    step(scope) {
      const element = stateOf(scope, window.element);
      ring.store(ring.cursor, "element", element);
      prefix.set(combine(scope, window, prefix.get(), element));
      code.advance(ring.cursor, ring.entryBytes);
      const suffix = ring.load(code.max(ring.cursor, floor), "state");
      scope.bind(window.outcome, variables(vectors, combine(scope, window, suffix, prefix.get())));
    },
    finishStep: () => code.seldom(code.eq(ring.cursor, ring.end), endStretch),
    end: prefix.end,
  };
}
