// Very short axes leave a tile's lanes idle, or have it staged in small pieces. A brick is a small box of positions that
// holds whole rows. Its code is written out for each position, so every shuffle is known and nothing is staged.
import type { Axis } from "@opfuse/codegen/internal";
import { sizeOf } from "@opfuse/core/internal";
import { range } from "../schedule/vectors.js";

/** A longer stride is a parameter, so that one kernel serves any lengths of the long axes. */
const LONGEST_FIXED_STRIDE = 1 << 10;

/** How steps along the innermost loop move an output within a cache line. */
export interface Alignment {
  readonly access: number;
  /** They reach this many places, evenly spaced. */
  readonly period: number;
  /** This many of them lead from one place to the next. */
  readonly inverse: number;
}

export interface Brick {
  /** All of the geometry's, from the one that changes fastest. Those of a row come first. */
  readonly axes: readonly Axis[];
  readonly extents: readonly number[];
  readonly alignment?: Alignment;
}

/** The fixed strides make the offset, in elements. The rest of the position numbers the origin that it is counted from. */
export interface Location {
  readonly origin: number;
  readonly offset: number;
}

export const positionsIn = ({ extents }: Brick): number => sizeOf(extents);

export const rowLengthOf = ({ axes }: Brick): number =>
  sizeOf(axes.map(({ role, size }) => (role === "kept" ? 1 : size)));

/** The numbers of the axes along which one brick follows another, innermost first. */
export const loopsOf = ({ axes, extents }: Brick): number[] =>
  range(axes.length).filter((at) => extents[at] < axes[at].size);

/** The most steps by which the bricks along an axis are drawn back. */
export const setbackOf = (brick: Brick, axis: number): number =>
  brick.alignment && axis === loopsOf(brick)[0] ? brick.alignment.period - 1 : 0;

/** The first and last bricks along an axis may overlap their neighbours. */
export const countOf = (brick: Brick): number =>
  sizeOf(brick.axes.map(({ size }, at) => Math.ceil((size + setbackOf(brick, at)) / brick.extents[at])));

/** Whole chunks, of which the last may overlap the one before. */
export const chunks = <Item>(items: readonly Item[], size: number): Item[][] =>
  range(Math.ceil(items.length / size)).map((index) => {
    const start = Math.min(index * size, items.length - size);
    return items.slice(start, start + size);
  });

/** For each vector of a brick's rows, and each step along them, the positions in its lanes. */
export const rowVectorsOf = (extents: readonly number[], rowLength: number, lanes: number): number[][][] =>
  chunks(range(sizeOf(extents) / rowLength), lanes).map((rows) =>
    range(rowLength).map((step) => rows.map((row) => row * rowLength + step)),
  );

/** Where one access has a brick's positions. It is all that the code knows of the access's strides. */
export class Footprint {
  readonly extents: readonly number[];
  readonly fixedStrides: readonly (number | undefined)[];
  /** The offsets of the first position, and of the highest. An origin is lowest, since wasm has no negative offsets. */
  readonly first: number = 0;
  readonly highest: number = 0;

  constructor({ axes, extents }: Brick, access: number) {
    this.extents = extents;
    this.fixedStrides = axes.map(({ strides }, at) => {
      const stride = extents[at] > 1 ? strides[access] : 0;
      return Math.abs(stride) <= LONGEST_FIXED_STRIDE ? stride : undefined;
    });
    for (const [at, stride = 0] of this.fixedStrides.entries()) {
      this.first -= Math.min((extents[at] - 1) * stride, 0);
      this.highest += Math.abs((extents[at] - 1) * stride);
    }
  }

  locate(position: number): Location {
    let [origin, offset, weight] = [0, this.first, 1];
    for (let at = 0; at < this.extents.length; at++) {
      const index = Math.floor(position / weight) % this.extents[at];
      const stride = this.fixedStrides[at];
      if (stride === undefined) origin += index * weight;
      else offset += index * stride;
      weight *= this.extents[at];
    }
    return { origin, offset };
  }

  /** Every element once, by origin and then by offset. */
  elements(): Location[] {
    const all = range(sizeOf(this.extents)).map((position) => this.locate(position));
    return all.sort(inOrder).filter((location, at) => at === 0 || inOrder(all[at - 1], location) !== 0);
  }
}

export const inOrder = (a: Location, b: Location): number => a.origin - b.origin || a.offset - b.offset;
