// The record in which a team leaves the states of its folds for a later pass. Each part of a state has a 64-bit slot.
import { Builder, type Expr, isWideType, type Store, type SweepFold } from "@opfuse/codegen/internal";
import type { Layout } from "@opfuse/core";
import { contiguousStrides } from "@opfuse/core/internal";
import type { MemoryAccess } from "./space.js";

export const SLOT_BYTES = 8;

/** Scratch buffers are operands -1, -2 and so on: one for each level of passes. */
export const scratchLevel = ({ operand }: MemoryAccess): number | undefined =>
  operand < 0 ? -1 - operand : undefined;

export class ScratchRecord {
  readonly slots: readonly MemoryAccess[];
  /** The same slots in the record of the stretch before. */
  readonly previous: readonly MemoryAccess[];
  readonly #parts: readonly Expr[];
  readonly #b = new Builder(false);

  constructor(level: number, folds: readonly SweepFold[]) {
    this.#parts = folds.flatMap(({ outcome }) => outcome);
    [this.slots, this.previous] = ["slot", "previous"].map((name) =>
      this.#parts.map(
        (_, slot): MemoryAccess => ({
          key: `${name} ${level} ${slot}`,
          kind: "output",
          operand: -1 - level,
          dtype: "uint64",
        }),
      ),
    );
  }

  /** For a record for each of `counts` teams, with the last axis in `order` moving fastest. */
  layouts(counts: readonly number[], order: readonly number[]): Map<string, Layout> {
    const { length } = this.slots;
    const dense = contiguousStrides(order.map((axis) => counts[axis]));
    const strides = counts.map((_, axis) => dense[order.indexOf(axis)] * length);
    return new Map(
      [...this.previous, ...this.slots].map(({ key }, n) => [key, { offset: n - length, strides }]),
    );
  }

  save({ outcome }: SweepFold): Store[] {
    const b = this.#b;
    return outcome.map((part) => {
      const word = part.type === "bool" ? b.select(part, 1, b.constant(0, "u32")) : part;
      const value = b.convert(isWideType(part.type) ? part : b.bitcast(word, "u32"), "u64");
      return { access: this.slots[this.#parts.indexOf(part)], value };
    });
  }

  load({ outcome }: SweepFold, from: readonly MemoryAccess[]): Expr[] {
    const b = this.#b;
    return outcome.map((part) => {
      const slot = b.make({ op: "read", access: from[this.#parts.indexOf(part)] }, "u64");
      if (part.type === "bool") return b.not(b.eq(slot, 0));
      return b.bitcast(isWideType(part.type) ? slot : b.convert(slot, "u32"), part.type);
    });
  }
}
