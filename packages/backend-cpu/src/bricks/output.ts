// Stores lanes as one brick's elements.
import { LINE_BYTES } from "../schedule/block.js";
import type { Register, Word } from "../schedule/code.js";
import { type Lane, sourcesOf } from "../schedule/network.js";
import { assemble, prefersBlends, sharesShuffles } from "../schedule/shuffles.js";
import { narrowOf } from "../schedule/tile.js";
import { range, typeOf, type Vector, type Vectors } from "../schedule/vectors.js";
import { chunks, type Location } from "./brick.js";
import { keyOf, Operand, type Site } from "./operand.js";

/** The first store that writes an element, and its lane there. */
interface Target {
  readonly store: readonly Location[];
  readonly lane: number;
}

/** Stores that must be made together. */
type Batch = readonly (readonly Location[])[];

/** Each stretch of its footprint must hold a vector. */
export class Output extends Operand {
  readonly #pending: Set<Batch>;
  readonly #lanes = new Map<string, Lane>();
  readonly #targets: Map<string, Target>;
  readonly #streams: Word;

  constructor(vectors: Vectors, site: Site, mayStream: Word) {
    super(vectors, site);
    const { code, machine } = vectors;
    const stretches: Location[][] = [];
    let next = "";
    for (const location of site.footprint.elements()) {
      if (keyOf(location) !== next) stretches.push([]);
      stretches[stretches.length - 1].push(location);
      next = keyOf({ ...location, offset: location.offset + 1 });
    }
    const stores = stretches.flatMap((stretch) => chunks(stretch, this.perRegister));
    this.#targets = new Map(
      stores.toReversed().flatMap((store) => store.map((each, lane) => [keyOf(each), { store, lane }])),
    );

    // A line that is only partly streamed is very slow.
    const fillsLines = stretches.every(
      ({ 0: first, length }) => ((first.offset | length) * site.unit) % LINE_BYTES === 0,
    );
    const bits = site.strides
      .filter((_, at) => site.footprint.fixedStrides[at] === undefined)
      .reduce((all, stride) => code.or(all, stride), site.address);
    this.#streams =
      machine.streams && site.unit >= 4 && fillsLines
        ? code.and(mayStream, code.not(code.and(bits, LINE_BYTES - 1)))
        : 0;
    // So is one whose parts come far apart.
    this.#pending = new Set(chunks(stores, this.#streams === 0 ? 1 : LINE_BYTES / machine.vectorBytes));
  }

  /** Makes each batch of stores as soon as it has all its lanes, unless it may share its shuffles with later ones. */
  write(vector: Vector, positions: readonly number[]): void {
    const keys = positions.map((position) => keyOf(this.site.footprint.locate(position)));
    for (const [index, some] of chunks(keys, this.perRegister).entries()) this.#hold(vector[index], some);
    const waits = (store: readonly Location[]): boolean =>
      sharesShuffles(this.vectors.machine, sourcesOf(this.#lanesOf(store)).length);
    for (const batch of this.#ready()) if (!batch.some(waits)) this.#store([batch]);
  }

  /** Makes the stores that have waited. */
  flush(): void {
    this.#store(this.#ready());
  }

  #ready(): Batch[] {
    return [...this.#pending].filter((batch) => batch.flat().every((each) => this.#lanes.has(keyOf(each))));
  }

  #lanesOf(store: readonly Location[]): Lane[] {
    return store.map((each) => this.#lanes.get(keyOf(each)) as Lane);
  }

  /** AVX2 moves the elements to their lanes now, if that takes fewer permutations than one for each of their stores. */
  #hold(register: Register, keys: readonly string[]): void {
    const { vectors } = this;
    const targets = keys.map((key) => this.#targets.get(key) as Target);
    // Elements that want the same lane go to different copies.
    const copyOf = targets.map(
      ({ lane }, at) => targets.slice(0, at).filter((each) => each.lane === lane).length,
    );
    const count = 1 + Math.max(...copyOf);
    const movesNow =
      prefersBlends(vectors.machine) && count < new Set(targets.map(({ store }) => store)).size;
    const copies = range(movesNow ? count : 0).flatMap((copy) =>
      vectors.permute([register], (lane) =>
        Math.max(
          targets.findIndex((target, at) => target.lane === lane && copyOf[at] === copy),
          0,
        ),
      ),
    );
    for (const [at, key] of keys.entries())
      this.#lanes.set(
        key,
        movesNow ? { source: copies[copyOf[at]], lane: targets[at].lane } : { source: register, lane: at },
      );
  }

  #store(batches: readonly Batch[]): void {
    const { code } = this.vectors;
    const stores = batches.flat();
    if (stores.length === 0) return;
    for (const batch of batches) this.#pending.delete(batch);
    const registers = assemble(
      this.vectors,
      stores.map((store) => this.#lanesOf(store)),
    );
    const addresses = stores.map(([{ origin }]) => this.addressOf(origin));
    const narrow = narrowOf(this.site.access, typeOf(registers));
    const store = (op: "store" | "streamWhole") => (): void => {
      for (const [at, [{ offset }]] of stores.entries())
        code.effect({ op, offset: offset * this.site.unit, narrow }, addresses[at], registers[at]);
    };
    code.when(this.#streams, store("streamWhole"), store("store"));
  }
}
