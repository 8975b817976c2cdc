// How the lanes of a task join their states, in order. The identity lands on the right only past the end of a row,
// or in a reduction, which commutes.
import { WORKGROUP_SIZE } from "../schedule/tiling.js";
import type { ShaderContext } from "./context.js";
import { copy, declareCopy, type FoldWriter } from "./folds.js";
import type { Block, Item, Local, Value } from "./ir.js";
import type { Symbols } from "./symbols.js";
import {
  add,
  and,
  assign,
  BARRIER,
  define,
  eq,
  itemOf,
  le,
  loop,
  lt,
  min,
  mul,
  or,
  shuffleUp,
  sub,
  when,
  xor,
} from "./syntax.js";
import { INVOCATION } from "./task.js";

/** Moves the fold's state past the `own` states of all the lanes, and declares `before` as what precedes this lane's. */
export function joinLanes(
  context: ShaderContext,
  fold: FoldWriter,
  own: readonly Local[],
  before: readonly Local[] = [],
): Block {
  const { subgroupSize } = context.variant;
  return [
    ...declareCopy(before, fold.state),
    ...(subgroupSize
      ? byShuffles(context, fold, own, before, subgroupSize)
      : inWorkgroupMemory(context, fold, own, before)),
  ];
}

/** An array of states in workgroup memory. */
function sharedStates(symbols: Symbols, like: readonly Local[], length: number): (index: Value) => Item[] {
  const arrays = like.map(({ type }) => symbols.workgroupArray("shared_states", type, length));
  return (index) => arrays.map((array) => itemOf(array, index));
}

/** Runs `step` for distances of 1, 2, 4 and so on. */
function doubling(symbols: Symbols, times: Value, step: (distance: Value) => Block): Block {
  const distance = symbols.local("distance");
  return [
    define(distance, 1, "var"),
    loop(symbols.local("doubling"), times, 1, [...step(distance), assign(distance, mul(distance, 2))]),
  ];
}

/** States alternate between the two halves of the array, so each doubling needs one barrier. */
function inWorkgroupMemory(
  { symbols, task: { lane } }: ShaderContext,
  fold: FoldWriter,
  own: readonly Local[],
  before: readonly Local[],
): Block {
  const shared = sharedStates(symbols, own, 2 * WORKGROUP_SIZE);
  const slot = symbols.local("slot");
  const publish = [...copy(shared(slot), own), BARRIER];
  return [
    define(slot, INVOCATION, "var"),
    BARRIER,
    ...publish,
    ...doubling(symbols, symbols.ofDispatch("lanesLog2"), (distance) => [
      when(le(distance, lane), fold.update(own, shared(sub(slot, distance)), own)),
      assign(slot, xor(slot, WORKGROUP_SIZE)),
      ...publish,
    ]),
    ...(before.length > 0 ? [when(lt(0, lane), fold.update(before, before, shared(sub(slot, 1))))] : []),
    ...fold.update(fold.state, fold.state, shared(or(slot, sub(symbols.ofDispatch("lanes"), 1)))),
  ];
}

/** Each subgroup scans its own lanes, and every lane then goes over the subgroups' totals. That needs two barriers. */
function byShuffles(
  { symbols, task: { lane } }: ShaderContext,
  fold: FoldWriter,
  own: readonly Local[],
  before: readonly Local[],
  subgroupSize: number,
): Block {
  const shared = sharedStates(symbols, own, WORKGROUP_SIZE);
  const [within, first, neighbour] = [
    symbols.local("within_subgroup"),
    symbols.local("first_lane"),
    fold.newState("neighbour"),
  ];
  const lanes = symbols.ofDispatch("lanes");
  const last = add(add(sub(INVOCATION, lane), first), sub(min(lanes, subgroupSize), 1));
  const ifScanning = (condition: Value, body: () => Block): Block =>
    before.length > 0 ? [when(condition, body())] : [];
  return [
    define(within, and(lane, subgroupSize - 1)),
    ...doubling(symbols, min(symbols.ofDispatch("lanesLog2"), Math.log2(subgroupSize)), (distance) => [
      ...neighbour.map((local, part) => define(local, shuffleUp(own[part], distance))),
      when(le(distance, within), fold.update(own, neighbour, own)),
    ]),
    BARRIER,
    ...copy(shared(INVOCATION), own),
    BARRIER,
    loop(first, lanes, subgroupSize, [
      ...ifScanning(eq(first, sub(lane, within)), () => copy(before, fold.state)),
      ...fold.update(fold.state, fold.state, shared(last)),
    ]),
    ...ifScanning(lt(0, within), () => fold.update(before, before, shared(sub(INVOCATION, 1)))),
  ];
}
