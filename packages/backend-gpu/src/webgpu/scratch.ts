// The record in which a team leaves the states of its folds for a later pass. Each part of a state takes 64 bits.
import { Builder, type Expr, isWideLane, type Store, type SweepFold } from "@opfuse/codegen/internal";
import type { MemoryStream } from "./space.js";

export const SLOT_BYTES = 8;

/** Scratch buffers are operands -1, -2 and so on: one for each level of passes. */
export const scratchLevel = ({ operand }: MemoryStream): number | undefined =>
  operand < 0 ? -1 - operand : undefined;

export class ScratchRecord {
  readonly slots: number;
  readonly #b = new Builder(false);

  constructor(
    private readonly level: number,
    private readonly folds: readonly SweepFold[],
  ) {
    this.slots = folds.flatMap(({ outcome }) => outcome).length;
  }

  stream(slot: number): MemoryStream {
    return { key: `slot ${this.level} ${slot}`, kind: "output", operand: -1 - this.level, dtype: "uint64" };
  }

  /** The same slot in the record of the stretch before. */
  previous(slot: number): MemoryStream {
    return { ...this.stream(slot), key: `previous ${this.level} ${slot}` };
  }

  save(fold: SweepFold): Store[] {
    const b = this.#b;
    return fold.outcome.map((part, index) => {
      const word = part.lane === "bool" ? b.select(part, 1, b.constant(0, "u32")) : part;
      const value = b.convert(isWideLane(part.lane) ? part : b.bitcast(word, "u32"), "u64");
      return { stream: this.stream(this.#firstSlot(fold) + index), value };
    });
  }

  load(fold: SweepFold, from: "stream" | "previous"): Expr[] {
    const b = this.#b;
    return fold.outcome.map(({ lane }, index) => {
      const slot = b.make({ op: "read", stream: this[from](this.#firstSlot(fold) + index) }, "u64");
      if (lane === "bool") return b.not(b.eq(slot, 0));
      return b.bitcast(isWideLane(lane) ? slot : b.convert(slot, "u32"), lane);
    });
  }

  #firstSlot(fold: SweepFold): number {
    return this.folds.slice(0, this.folds.indexOf(fold)).flatMap(({ outcome }) => outcome).length;
  }
}
