import type { Layout, Shape } from "@opfuse/core";
import { sizeOf } from "@opfuse/core/internal";

/** A loop pauses every so many elements, so that the event loop can turn. */
export type Loop = Generator<void, void>;

const ELEMENTS_PER_TURN = 1 << 16;
/** Counted across loops, since many small nodes can take as long as one large one. */
let elementsSinceTurn = 0;

/**
 * Visits every position of `shape`, the last of `order` moving fastest, with each layout's offset there.
 * A visit takes as long as `cost` elements.
 */
export function* walk(
  shape: Shape,
  order: readonly number[],
  layouts: readonly Layout[],
  visit: (offsets: readonly number[], count: number) => void,
  cost = 1,
): Loop {
  const position = shape.map(() => 0);
  const offsets = layouts.map(({ offset }) => offset);
  const visitRange = (from: number, to: number): void => {
    for (let count = from; count < to; count++) {
      visit(offsets, count);
      for (let level = order.length - 1; level >= 0; level--) {
        const dim = order[level];
        const wraps = ++position[dim] === shape[dim];
        const move = wraps ? 1 - shape[dim] : 1;
        for (let index = 0; index < layouts.length; index++)
          offsets[index] += move * (layouts[index].strides[dim] ?? 0);
        if (!wraps) break;
        position[dim] = 0;
      }
    }
  };
  const visitsPerTurn = Math.ceil(ELEMENTS_PER_TURN / cost);
  for (let from = 0, size = sizeOf(shape); from < size; from += visitsPerTurn) {
    if (elementsSinceTurn >= ELEMENTS_PER_TURN) {
      elementsSinceTurn = 0;
      yield;
    }
    const to = Math.min(from + visitsPerTurn, size);
    visitRange(from, to);
    elementsSinceTurn += (to - from) * cost;
  }
}
