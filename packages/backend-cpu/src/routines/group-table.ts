// A table of one fold's states, with an entry for each group.
import type { Expr, SweepFold } from "@opfuse/codegen/internal";
import { alignUp } from "../schedule/block.js";
import { elementBytes, type Register, type Word } from "../schedule/code.js";
import type { State } from "../schedule/folds.js";
import { type Vectors, vectorType } from "../schedule/vectors.js";

export const bytesOfPart = ({ type }: Expr): number => elementBytes(vectorType(type));

export class GroupTable {
  readonly entryBytes: number;
  readonly #offsets: readonly number[];
  /** After the state comes whether it holds any element, since an identity may only be the earlier side. */
  readonly #usedAt: number;

  constructor(private readonly fold: SweepFold) {
    let end = 0;
    this.#offsets = fold.outcome.map((part) => {
      end = alignUp(end, bytesOfPart(part)) + bytesOfPart(part);
      return end - bytesOfPart(part);
    });
    this.#usedAt = end;
    this.entryBytes = alignUp(end + 4, 8);
  }

  /** In every lane. */
  load(vectors: Vectors, entry: Word): State {
    return this.fold.outcome.map(({ type }, part) =>
      vectors.loadSplat(vectorType(type), entry, this.#offsets[part]),
    );
  }

  /** From the first lane. */
  store({ code }: Vectors, entry: Word, state: State): void {
    for (const [part, [first]] of state.entries())
      code.effect({ op: "storeFirst", offset: this.#offsets[part] }, entry, first);
  }

  isUsed({ code }: Vectors, entry: Word): Register {
    return code.loadUnsigned(entry, this.#usedAt);
  }

  markUsed({ code }: Vectors, entry: Word, used: 0 | 1): void {
    code.storeUnsigned(entry, used, this.#usedAt);
  }
}
