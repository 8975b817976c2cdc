// Loads one brick's elements into lanes.
import { LINE_BYTES } from "../schedule/block.js";
import type { Register, VectorType, Word } from "../schedule/code.js";
import type { Lane } from "../schedule/network.js";
import { assemble, sharesShuffles } from "../schedule/shuffles.js";
import { narrowOf } from "../schedule/tile.js";
import type { Vector, Vectors } from "../schedule/vectors.js";
import { chunks, type Location } from "./brick.js";
import { covers, type Load, loadsFor } from "./loads.js";
import { keyOf, Operand, type Site } from "./operand.js";

const keyOfAll = (locations: readonly Location[]): string => String(locations.map(keyOf));

/** The cache lines of a footprint that starts on one. Their offsets are in bytes. */
function linesOf({ footprint, unit }: Site): Location[] {
  const lines = footprint
    .elements()
    .map(({ origin, offset }) => ({ origin, offset: LINE_BYTES * Math.floor((offset * unit) / LINE_BYTES) }));
  return [...new Map(lines.map((line) => [keyOf(line), line])).values()];
}

export class Input extends Operand {
  readonly #unread: Map<string, Location[]>;
  readonly #gathered = new Map<string, Register>();
  readonly #lines: readonly Location[];

  /** `reads` has the positions of every vector that it may be asked for. */
  constructor(vectors: Vectors, site: Site, reads: readonly (readonly number[])[]) {
    super(vectors, site);
    this.#lines = linesOf(site);
    this.#unread = new Map(
      reads.flatMap((positions) => this.#registersOf(positions)).map((wanted) => [keyOfAll(wanted), wanted]),
    );
  }

  #registersOf(positions: readonly number[]): Location[][] {
    return chunks(
      positions.map((position) => this.site.footprint.locate(position)),
      this.perRegister,
    );
  }

  /** What it has read is used again, so it must not be called in a branch. */
  read(type: VectorType, positions: readonly number[]): Vector {
    return this.#registersOf(positions).map((wanted) => {
      if (this.#unread.has(keyOfAll(wanted))) this.#gather(type, this.#withSiblings(wanted));
      return this.#gathered.get(keyOfAll(wanted)) as Register;
    });
  }

  /** A register that takes many loads is filled together with all the others that those loads nearly cover. */
  #withSiblings(wanted: Location[]): Location[][] {
    const { vectors, site, perRegister } = this;
    if (!sharesShuffles(vectors.machine, loadsFor(site.footprint, wanted, perRegister).length))
      return [wanted];
    const isNear = ({ origin, offset }: Location): boolean =>
      wanted.some((own) => own.origin === origin && Math.abs(own.offset - offset) < perRegister);
    return [...this.#unread.values()].filter((other) => other.every(isNear));
  }

  #gather(type: VectorType, registers: readonly Location[][]): void {
    const loads = loadsFor(this.site.footprint, registers.flat(), this.perRegister);
    const sources = loads.map((load) => this.#load(type, load));
    const laneOf = (location: Location, at: number): Lane => {
      const index = loads.findIndex((load) => covers(load, location));
      const { source, first } = sources[index];
      return { source, lane: first === undefined ? at : location.offset - first };
    };
    const gathered = assemble(
      this.vectors,
      registers.map((wanted) => wanted.map(laneOf)),
    );
    for (const [at, key] of registers.map(keyOfAll).entries()) {
      this.#gathered.set(key, gathered[at]);
      this.#unread.delete(key);
    }
  }

  /** `first` is the offset of what the first lane has. A splat has none. */
  #load(type: VectorType, { origin, offset, length }: Load): { source: Register; first?: number } {
    const { code } = this.vectors;
    const { access, footprint, unit } = this.site;
    const [address, narrow] = [this.addressOf(origin), narrowOf(access, type)];
    if (length === 1 && !narrow)
      return { source: code.value(type, { op: "loadSplat", offset: offset * unit }, address) };
    // Only a whole vector is widened. Where the footprint holds none, one element goes through scratch.
    const first = Math.min(offset, footprint.highest - this.perRegister + 1);
    if (first >= 0)
      return { source: code.value(type, { op: "load", offset: first * unit, narrow }, address), first };
    code.copy(code.scratch, code.add(address, offset * unit), unit);
    return { source: code.value(type, { op: "load", offset: 0, narrow }, code.scratch), first: offset };
  }

  /** Asks for one of `parts` shares of its lines, `ahead` bytes on. */
  prefetch(ahead: Word, part: number, parts: number): void {
    const { code } = this.vectors;
    const [start, end] = [part, part + 1].map((at) => Math.ceil((at * this.#lines.length) / parts));
    for (const { origin, offset } of this.#lines.slice(start, end))
      code.effect({ op: "prefetch", offset, soon: false }, code.add(this.addressOf(origin), ahead));
  }
}
