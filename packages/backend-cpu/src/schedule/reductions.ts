// Reductions' states: in a loop, between loops, and between the tasks that share them.
import type { SweepFold } from "@opfuse/codegen/internal";
import type { Register, Word } from "./code.js";
import { assign, combine, type StateLayout, selectState, stateOf, unlessKept, variables } from "./folds.js";
import type { Frame } from "./frame.js";
import { type Held, hold } from "./held.js";
import type { Scope } from "./scope.js";
import type { Place } from "./tile.js";

/** One reduction during one innermost loop. */
export interface Reducer {
  step(scope: Scope, place: Place): void;
  end(): void;
}

export function startReduction(
  frame: Frame,
  fold: SweepFold,
  layout: StateLayout,
  address: Word,
  reducesLanes: boolean,
): Reducer {
  const isShared = reducesLanes || frame.variant.walk !== "across";
  return reducerInto(
    frame,
    fold,
    hold(frame, { layout, address, parts: fold.outcome }, isShared),
    reducesLanes,
  );
}

/** A lane that does not count must keep its state if it is in a halo, or is to be combined with the others. */
export function reducerInto(frame: Frame, fold: SweepFold, held: Held, reducesLanes: boolean): Reducer {
  const { code, vectors } = frame;
  return {
    step(scope, place) {
      const [element, state] = [stateOf(scope, fold.element), held.get()];
      function update(): void {
        const next = variables(vectors, combine(scope, fold, state, element));
        if (reducesLanes || frame.hasSegments)
          code.seldom(place.isPartial, () =>
            assign(vectors, next, selectState(vectors, place.counted(), next, state)),
          );
        held.set(next);
      }
      if (frame.variant.seldomPicks) unlessKept(scope, fold, state, element, update);
      else update();
    },
    end: held.end,
  };
}

/** Some reductions' states in a thread's scratch. */
export class Accumulators {
  constructor(
    private readonly frame: Frame,
    private readonly folds: readonly SweepFold[],
    private readonly layout: StateLayout,
    readonly address: Word,
    private readonly slots: Word,
  ) {}

  #forEach(body: (offset: Word, fold: SweepFold) => void): void {
    const { code } = this.frame;
    if (this.folds.length === 0) return;
    code.count(code.mul(this.slots, this.layout.bytes), this.layout.bytes, (offset) => {
      for (const fold of this.folds) body(offset, fold);
    });
  }

  reset(): void {
    const { code, scope } = this.frame;
    this.#forEach((offset, { outcome, identity }) =>
      this.layout.store(code.add(this.address, offset), outcome, stateOf(scope, identity)),
    );
  }

  /**
   * Where `count` tasks share these reductions, each leaves its partial states, and the last to arrive combines them all
   * in order. So nobody waits, and the result does not depend on the threads or their timing. Gives whether this is that
   * task. `meeting` numbers the counter of arrivals, and `first` the first of the partials in `area`.
   */
  meet(area: "partialsAt" | "totalsAt", meeting: Word, first: Word, member: Word, count: Word): Register {
    const { frame, layout } = this;
    const { code, scope } = frame;
    const partialOf = (index: Word, offset: Word): Word =>
      code.add(frame.shared(area, code.add(first, index), code.mul(this.slots, layout.bytes)), offset);
    const isLast = code.variable(1);
    code.when(code.lt(1, count), () => {
      this.#forEach((offset, { outcome }) =>
        layout.store(
          partialOf(member, offset),
          outcome,
          layout.load(code.add(this.address, offset), outcome),
        ),
      );
      const arrived = code.value("word", { op: "atomicIncrement" }, frame.shared("arrivalsAt", meeting, 4));
      code.assign(isLast, code.eq(code.add(arrived, 1), count));
      code.when(isLast, () => {
        this.reset();
        code.count(count, 1, (index) =>
          this.#forEach((offset, fold) => {
            const own = code.add(this.address, offset);
            const [earlier, later] = [own, partialOf(index, offset)].map((at) =>
              layout.load(at, fold.outcome),
            );
            layout.store(own, fold.outcome, combine(scope, fold, earlier, later));
          }),
        );
      });
    });
    return isLast;
  }

  /** Tells every task to stop if the only reduction has an answer that nothing can change. */
  stopIfSettled(): void {
    const { frame, folds } = this;
    const { code, vectors } = frame;
    if (folds[0]?.settlesAt === undefined || folds[0].outcome[0].type !== "bool") return;
    const [state] = this.layout.load(this.address, folds[0].outcome);
    code.when(frame.setting("mayStop"), () =>
      code.when(vectors.any(folds[0].settlesAt ? state : vectors.not(state)), () =>
        code.effect({ op: "atomicStore" }, frame.control("stop"), 1),
      ),
    );
  }
}
