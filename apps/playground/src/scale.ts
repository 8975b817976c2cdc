// The chart library flattens a line that varies only in its late digits, and draws no axis past 1e17. So it is given
// heights from 0 to about 20, and its ticks are turned back into the numbers that they stand for.
import type { Line } from "./lines.js";

/** Values that differ by a smaller share than this differ by rounding alone. */
const LEAST_SPREAD = 1e-13;
const LEAST_UNIT = 1e-300;

/** The lowest and highest heights, which are infinite if there are none. */
export function extentOf(lines: readonly Line[]): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity];
  for (const { heights } of lines)
    for (const height of heights) {
      if (typeof height !== "number") continue;
      low = Math.min(low, height);
      high = Math.max(high, height);
    }
  return [low, high];
}

export class Scale {
  /** A power of ten. */
  readonly #unit: number;
  /** In units, and a multiple of ten, so that a round tick stands for a round number. */
  readonly #base: number;

  constructor(lines: readonly Line[]) {
    const [low, high] = extentOf(lines).map((end) => (Number.isFinite(end) ? end : 0));
    const size = Math.max(-low, high);
    const isFlat = high - low <= LEAST_SPREAD * size;
    const spread = isFlat ? size || 1 : Math.min(high - low, Number.MAX_VALUE);
    this.#unit = Math.max(10 ** Math.floor(Math.log10(spread)), LEAST_UNIT);
    this.#base = isFlat ? 0 : 10 * Math.floor(low / this.#unit / 10);
  }

  place(height: number): number {
    return height / this.#unit - this.#base;
  }

  spell(tick: number): string {
    const value = Number((Number((tick + this.#base).toFixed(9)) * this.#unit).toPrecision(15));
    return Math.abs(value) >= 1e15 ? value.toExponential() : String(value);
  }
}
