// Software pipelining. A processor looks only about a hundred operations ahead. In a long chain most of those are waiting
// for one another, and its units idle. So each turn of a skewed loop runs every leg, on a vector some turns behind that
// of the leg before, whose results are long since ready. They wait in small queues in scratch. Each vector gets the same
// operations, and each fold its vectors in the same order, so no bit changes.
import type { Expr } from "@opfuse/codegen/internal";
import type { Word } from "./code.js";
import { stateBytes, stateOf } from "./folds.js";
import type { Frame } from "./frame.js";
import { type Leg, legsOf } from "./legs.js";
import type { StagePlan } from "./recall.js";
import type { Scope } from "./scope.js";
import { emitStep, type LoopState } from "./step.js";
import type { Strips } from "./strips.js";
import type { Place } from "./tile.js";
import { vectorType } from "./vectors.js";
import type { InnerLoop } from "./walk.js";

/** The turns by which a leg follows the one before. */
const LAG = 4;

/** Gives the address at which a value of some turn waits. */
function queuesFor(frame: Frame, legs: readonly Leg[]): (value: Expr, turn: Word) => Word {
  const { code, variant } = frame;
  const queues = new Map<Expr, (turn: Word) => Word>();
  for (const [giver, { gives }] of legs.entries()) {
    for (const value of gives) {
      const waits = LAG * (legs.findLastIndex(({ takes }) => takes.includes(value)) - giver);
      const [entries, bytes] = [2 ** Math.ceil(Math.log2(waits)), stateBytes([value], variant.lanes)];
      const first = frame.reserve(entries * bytes);
      queues.set(value, (turn) => code.at(first, code.and(turn, entries - 1), bytes));
    }
  }
  return (value, turn) => queues.get(value)?.(turn) as Word;
}

/** Runs the loop and gives true, unless the stage has no chain worth cutting. */
export function skew(
  frame: Frame,
  stage: StagePlan,
  loop: InnerLoop,
  state: LoopState,
  scopeAt: (place: Place) => Scope,
  strips?: Strips,
): boolean {
  const { code, vectors, spills } = frame;
  const legs = legsOf(stage);
  if (legs.length === 1) return false;
  const entryOf = queuesFor(frame, legs);

  function emitLeg(leg: Leg, turn: Word, place: Place): void {
    const taken = leg.takes.map((value) => vectors.load(vectorType(value.type), entryOf(value, turn)));
    const scope = scopeAt(place).bind(leg.takes, taken);
    emitStep(frame, leg, state, scope, place);
    for (const [index, vector] of stateOf(scope, leg.gives).entries())
      vectors.store("store", vector, entryOf(leg.gives[index], turn));
  }

  loop.inAnyOrder((turns, visit) => {
    const [lead, depth, firstSpill] = [code.variable(0), LAG * (legs.length - 1), code.variable(state.spill)];
    const goToSpills = (turn: Word): void =>
      code.assign(state.spill, code.at(firstSpill, turn, spills.bytes));
    function emitTurn(areAllDue: boolean): void {
      // Later legs go first, so that an entry of a full queue is read before it is written again.
      for (const [index, leg] of [...legs.entries()].reverse()) {
        // Words are unsigned, so before a leg's first turn this is past the last.
        const turn = code.sub(lead, LAG * index);
        const run = (): void => {
          goToSpills(turn);
          emitLeg(leg, turn, visit(turn, index === 0));
        };
        if (areAllDue) run();
        else code.when(code.lt(turn, turns), run);
      }
      code.advance(lead, 1);
    }
    const until = (end: Word, body: () => void): void => code.while(() => code.lt(lead, end), body);
    // The turns at both ends share one copy of the code, in which each leg has a test.
    until(code.add(turns, depth), () => {
      code.when(code.eq(lead, depth), () => until(turns, () => emitTurn(true)));
      emitTurn(false);
    });
    goToSpills(turns);
  }, strips);
  return true;
}
