// What a window or a delay keeps in scratch. An entry holds first an element, and later, in a window, the state of the
// suffix that starts there. Long rings outgrow the caches, so an entry holds only what differs from the others.
import { type Access, reachable, type SweepFold } from "@opfuse/codegen/internal";
import { alignUp, LINE_BYTES } from "./block.js";
import type { Register, Word } from "./code.js";
import { type State, stateBytes, stateOf } from "./folds.js";
import type { Frame } from "./frame.js";
import { vectorType } from "./vectors.js";

/**
 * How a part of a suffix is kept.
 * - `unread`: not at all, since the combiner ignores it on its earlier side.
 * - `alike`: as one number, since it is the same in every lane, as a count is.
 * - `latest`: once for the whole ring, since the combiner passes it on from its later side, as it does a pivot.
 * - `whole`: as a vector in each entry.
 */
type Keeping = "unread" | "alike" | "latest" | "whole";

function keepingOf({ element, earlier, later, combined }: SweepFold): Keeping[] {
  const needs = combined.map((part) => reachable([part]));
  const varying = new Set<number>();
  const spread = (part: number): void => {
    if (varying.has(part)) return;
    varying.add(part);
    for (const [other, exprs] of needs.entries())
      if (exprs.has(earlier[part]) || exprs.has(later[part])) spread(other);
  };
  for (const [part, { uniform }] of element.entries()) if (!uniform) spread(part);
  return combined.map((expr, part) => {
    if (!needs.some((exprs) => exprs.has(earlier[part]))) return "unread";
    return !varying.has(part) ? "alike" : expr === later[part] ? "latest" : "whole";
  });
}

export class RingLayout {
  readonly keeping: readonly Keeping[];
  /** Where each part of an element lies in its entry, and each part of a suffix in its entry or among the latest. */
  readonly elementAt: readonly number[];
  readonly suffixAt: readonly number[];
  readonly entryBytes: number;
  readonly latestBytes: number;
  /** After the entries come the identity's entry, its latest parts, and those of the suffixes. */
  readonly tailBytes: number;

  constructor(fold: SweepFold, lanes: number) {
    const bytesOf = (part: number): number => stateBytes([fold.outcome[part]], lanes);
    const ends = { element: 0, unread: 0, alike: 0, latest: 0, whole: 0 };
    const take = (area: keyof typeof ends, bytes: number): number => {
      ends[area] += bytes;
      return ends[area] - bytes;
    };
    this.keeping = keepingOf(fold);
    this.elementAt = fold.element.map(({ uniform }, part) => take("element", uniform ? 0 : bytesOf(part)));
    const offsets = this.keeping.map((how, part) => take(how, how === "alike" ? 8 : bytesOf(part)));
    this.suffixAt = offsets.map((offset, part) => offset + (this.keeping[part] === "alike" ? ends.whole : 0));
    this.entryBytes = alignUp(Math.max(ends.element, ends.whole + ends.alike, 1), LINE_BYTES);
    this.latestBytes = ends.latest;
    this.tailBytes = this.entryBytes + 2 * ends.latest;
  }
}

/** The ring of one vector of rows, in the current tile. */
export class Ring {
  readonly layout: RingLayout;
  readonly first: Register;
  /** One entry past the last, where a window keeps its identity. */
  readonly end: Register;
  readonly cursor: Register;

  constructor(
    private readonly frame: Frame,
    private readonly fold: SweepFold,
    lengthAccess: Access,
    slot: Word,
  ) {
    const { code } = frame;
    this.layout = new RingLayout(fold, frame.variant.lanes);
    const { entryBytes, tailBytes } = this.layout;
    const length = frame.of(lengthAccess, "start");
    const area = frame.inScratch(frame.of(lengthAccess, "areaAt"));
    this.first = code.at(area, slot, code.at(tailBytes, length, entryBytes));
    this.end = code.at(this.first, length, entryBytes);
    const phase = code.word("rem", frame.cursor("height"), length);
    this.cursor = code.variable(code.at(this.first, phase, entryBytes));
  }

  loadElement(entry: Word): State {
    const { scope, vectors } = this.frame;
    return this.fold.element.map((expr, part) =>
      expr.uniform
        ? stateOf(scope, [expr])[0]
        : vectors.load(vectorType(expr.type), entry, this.layout.elementAt[part]),
    );
  }

  storeElement(entry: Word, element: State): void {
    for (const [part, { uniform }] of this.fold.element.entries())
      if (!uniform) this.frame.vectors.store("store", element[part], entry, this.layout.elementAt[part]);
  }

  /** `entry` may be the end, whose suffix is the identity. */
  loadSuffix(entry: Word): State {
    const { code, scope, vectors } = this.frame;
    const { keeping, suffixAt, latestBytes } = this.layout;
    const latest =
      latestBytes &&
      code.choose(code.eq(entry, this.end), this.#latest("identity"), this.#latest("suffixes"));
    return this.fold.identity.map((expr, part) => {
      if (keeping[part] === "unread") return stateOf(scope, [expr])[0];
      const load = keeping[part] === "alike" ? "loadSplat" : "load";
      return vectors[load](
        vectorType(expr.type),
        keeping[part] === "latest" ? latest : entry,
        suffixAt[part],
      );
    });
  }

  storeSuffix(entry: Word, suffix: State): void {
    const { code, vectors } = this.frame;
    for (const [part, offset] of this.layout.suffixAt.entries()) {
      const how = this.layout.keeping[part];
      if (how === "whole") vectors.store("store", suffix[part], entry, offset);
      else if (how === "alike") code.effect({ op: "storeFirst", offset }, entry, suffix[part][0]);
    }
  }

  storeLatest(of: "identity" | "suffixes", state: State): void {
    for (const [part, offset] of this.layout.suffixAt.entries())
      if (this.layout.keeping[part] === "latest")
        this.frame.vectors.store("store", state[part], this.#latest(of), offset);
  }

  #latest(of: "identity" | "suffixes"): Register {
    const { entryBytes, latestBytes } = this.layout;
    return this.frame.code.add(this.end, entryBytes + (of === "identity" ? 0 : latestBytes));
  }

  /** Reads a part that is alike from one of its registers, which leaves the others free. */
  condensed(state: State): State {
    return state.map((vector, part) =>
      this.layout.keeping[part] === "alike" ? vector.map(() => vector[0]) : vector,
    );
  }
}
