// Moves one brick's elements between memory and lanes.
import { LINE_BYTES } from "../schedule/block.js";
import type { Register, VectorType, Word } from "../schedule/code.js";
import { range, type Vector, type Vectors } from "../schedule/vectors.js";
import { chunks, type Footprint, type Location } from "./brick.js";
import { assemble, covers, type Lane, loadsFor, prefersBlends } from "./shuffles.js";

/** One access in one brick. Its strides are in bytes. */
export interface Site {
  readonly footprint: Footprint;
  readonly unit: number;
  readonly address: Word;
  readonly strides: readonly Word[];
}

const keyOf = ({ origin, offset }: Location): string => `${origin} ${offset}`;

class Operand {
  protected readonly perRegister: number;

  constructor(
    protected readonly vectors: Vectors,
    protected readonly site: Site,
  ) {
    this.perRegister = vectors.machine.vectorBytes / site.unit;
  }

  protected addressOf(origin: number): Word {
    const { footprint, strides } = this.site;
    let [address, rest] = [this.site.address, origin];
    for (const [at, extent] of footprint.extents.entries()) {
      if (rest % extent > 0) address = this.vectors.code.at(address, rest % extent, strides[at]);
      rest = Math.floor(rest / extent);
    }
    return address;
  }
}

export class Input extends Operand {
  readonly #gathered = new Map<string, Register>();
  readonly #prefetched = new Set<string>();

  /** With `ahead`, each line that it reads is asked for that many bytes on. */
  constructor(
    vectors: Vectors,
    site: Site,
    private readonly ahead?: Word,
  ) {
    super(vectors, site);
  }

  /** What it has read is used again, so it must not be called in a branch. */
  read(type: VectorType, positions: readonly number[]): Vector {
    return chunks(positions, this.perRegister).map((some) => {
      const wanted = some.map((position) => this.site.footprint.locate(position));
      const key = String(wanted.map(keyOf));
      const register = this.#gathered.get(key) ?? this.#gather(type, wanted);
      this.#gathered.set(key, register);
      return register;
    });
  }

  #gather(type: VectorType, wanted: readonly Location[]): Register {
    const { code } = this.vectors;
    for (const location of wanted) this.#prefetch(location);
    const loads = loadsFor(this.site.footprint, wanted);
    const registers = loads.map(({ origin, offset, length }) =>
      code.value(
        type,
        { op: length > 1 ? "load" : "loadSplat", offset: offset * this.site.unit },
        this.addressOf(origin),
      ),
    );
    const lanes = wanted.map((location, at) => {
      const index = loads.findIndex((load) => covers(load, location));
      const { offset, length } = loads[index];
      return { source: registers[index], lane: length > 1 ? location.offset - offset : at };
    });
    return assemble(this.vectors, lanes);
  }

  #prefetch({ origin, offset }: Location): void {
    const { code } = this.vectors;
    const line = { origin, offset: LINE_BYTES * Math.floor((offset * this.site.unit) / LINE_BYTES) };
    if (this.ahead === undefined || this.#prefetched.has(keyOf(line))) return;
    this.#prefetched.add(keyOf(line));
    code.effect(
      { op: "prefetch", offset: line.offset, soon: false },
      code.add(this.addressOf(origin), this.ahead),
    );
  }
}

/** The first store that writes an element, and its lane there. */
interface Target {
  readonly store: readonly Location[];
  readonly lane: number;
}

/** Each stretch of its footprint must hold a vector. */
export class Output extends Operand {
  /** The stores that are still to be made, in batches that must be made together. */
  #pending: Location[][][];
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
      machine.streams && fillsLines ? code.and(mayStream, code.not(code.and(bits, LINE_BYTES - 1))) : 0;
    // So is one whose parts come far apart.
    this.#pending = chunks(stores, this.#streams === 0 ? 1 : LINE_BYTES / machine.vectorBytes);
  }

  /** Makes each batch of stores as soon as it has all its lanes. */
  write(vector: Vector, positions: readonly number[]): void {
    const keys = positions.map((position) => keyOf(this.site.footprint.locate(position)));
    for (const [index, some] of chunks(keys, this.perRegister).entries()) this.#hold(vector[index], some);
    const isReady = (batch: Location[][]): boolean =>
      batch.every((elements) => elements.every((each) => this.#lanes.has(keyOf(each))));
    for (const batch of this.#pending.filter(isReady)) this.#store(batch);
    this.#pending = this.#pending.filter((batch) => !isReady(batch));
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

  #store(batch: readonly (readonly Location[])[]): void {
    const { code } = this.vectors;
    const registers = batch.map((elements) =>
      assemble(
        this.vectors,
        elements.map((each) => this.#lanes.get(keyOf(each)) as Lane),
      ),
    );
    const addresses = batch.map(([{ origin }]) => this.addressOf(origin));
    const store = (op: "store" | "streamWhole") => (): void => {
      for (const [at, [{ offset }]] of batch.entries())
        code.effect({ op, offset: offset * this.site.unit }, addresses[at], registers[at]);
    };
    if (this.#streams === 0) store("store")();
    else code.when(this.#streams, store("streamWhole"), store("store"));
  }
}
