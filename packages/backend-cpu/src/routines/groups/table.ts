// A table of one fold's states, with a column for each part of the state and an entry for each group.
import type { Expr, SweepFold } from "@opfuse/codegen/internal";
import { alignUp } from "../../schedule/block.js";
import { elementBytes, type Register, type Word } from "../../schedule/code.js";
import type { State } from "../../schedule/folds.js";
import { type Vectors, vectorType } from "../../schedule/vectors.js";

const bytesOf = ({ type }: Expr): number => elementBytes(vectorType(type));
export const FLAG_BYTES = 4;

/** One more entry takes what belongs to no group. An even number keeps every column aligned. */
export const entriesFor = (count: number): number => alignUp(count + 1, 2);

export const entryBytesOf = ({ outcome }: SweepFold): number =>
  outcome.reduce((total, part) => total + bytesOf(part), FLAG_BYTES);

export class GroupTable {
  readonly #columns: readonly Register[];
  /** Says which entries hold any element, since a scan's identity may only be the earlier side. */
  readonly #flags: Register;

  constructor(
    private readonly vectors: Vectors,
    private readonly fold: SweepFold,
    address: Word,
    entries: Word,
  ) {
    let before = 0;
    this.#columns = fold.outcome.map((part) => {
      before += bytesOf(part);
      return vectors.code.at(address, entries, before - bytesOf(part));
    });
    this.#flags = vectors.code.at(address, entries, before);
  }

  #places(id: Word): Register[] {
    return this.fold.outcome.map((part, at) => this.vectors.code.at(this.#columns[at], id, bytesOf(part)));
  }

  /** One entry in every lane, or with `load`, that and those after it. */
  load(id: Word, how: "loadSplat" | "load" = "loadSplat"): State {
    const { outcome } = this.fold;
    return this.#places(id).map((place, part) => this.vectors[how](vectorType(outcome[part].type), place, 0));
  }

  /** The first lane. */
  store(id: Word, state: State): void {
    for (const [part, place] of this.#places(id).entries())
      this.vectors.code.effect({ op: "storeFirst", offset: 0 }, place, state[part][0]);
  }

  storeAll(id: Word, state: State): void {
    for (const [part, place] of this.#places(id).entries()) this.vectors.store("store", state[part], place);
  }

  isUsed(id: Word): Register {
    const { code } = this.vectors;
    return code.loadUnsigned(code.at(this.#flags, id, FLAG_BYTES));
  }

  markUsed(id: Word, used: 0 | 1): void {
    const { code } = this.vectors;
    code.storeUnsigned(code.at(this.#flags, id, FLAG_BYTES), used);
  }

  markAllUsed(id: Word): void {
    const { vectors } = this;
    vectors.store("store", vectors.constant("i32", 1), vectors.code.at(this.#flags, id, FLAG_BYTES));
  }
}
