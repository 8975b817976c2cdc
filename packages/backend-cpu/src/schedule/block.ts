// The block of memory through which a launch talks to a kernel. It starts with two 32-bit control words. Then come
// the parameters, as doubles because JavaScript writes those fastest, and then whatever the tasks share.
import type { Access } from "@opfuse/codegen/internal";
import { bytesPerElement, roundUp } from "@opfuse/core/internal";

/** Byte offsets of the control words. */
export const CONTROL = {
  /** The answer is known, or the launch has failed, so nobody should work or wait. */
  stop: 0,
  /** One more than the number of a gather's access, if it met a bad index. */
  fault: 4,
} as const;

/** How far apart threads keep their data. Some processors have lines this long, and others fetch lines in pairs. */
export const PADDING_BYTES = 128;
/** What is fetched, or streamed out, as one. */
export const LINE_BYTES = 64;

/**
 * A thread's quota of a slice's tasks lies just before its scratch. These are byte offsets in it: the 32-bit numbers of
 * the first task that nobody has taken and of the one after the last, and a double, the address of the next quota.
 */
export const QUOTA = { next: 0, limit: 4, neighbour: 8 } as const;
export const QUOTA_BYTES = PADDING_BYTES;

export const alignUp = (bytes: number, to = PADDING_BYTES): number => roundUp(bytes, to);

/** The unit of an access's strides in the block: bytes, or 1 for an index. */
export const unitOf = (access: Access): number =>
  access.kind === "index" ? 1 : bytesPerElement(access.dtype);

/** A tile's axes: lanes run along the first. */
export const TILE_AXES = ["width", "height", "depth"] as const;
export type TileAxis = (typeof TILE_AXES)[number];

/** The parameters of the whole launch. A name that ends in `At` is an offset in the block or in a thread's scratch. */
export const SETTINGS = [
  // A whole tile's extents, the sizes of their axes, and whether each axis is kept.
  ...TILE_AXES.flatMap((axis) => [axis, `${axis}Size`, `${axis}IsKept`] as const),
  "loops",
  "bands",
  "bandTiles",
  "scanTiles",
  // A task has several whole bands, or one part of a band.
  "taskBands",
  "parts",
  "partTiles",
  "bandGroups",
  // How many vectors of state a tile has, and how they advance with its middle and outer loops.
  "carrySlots",
  "carryMiddle",
  "carryOuter",
  "accumulatorSlots",
  "accumulatorMiddle",
  "accumulatorOuter",
  // Segments: the positions that each repeats, the length of the whole axis, and how far apart neighbouring lanes are.
  "halo",
  "axisSize",
  "segmentStride",
  // How many tiles further on to prefetch: in the first stage, and in the second.
  "tilesAhead",
  "tilesToNextBand",
  // Flags, 0 or 1.
  "hasSmallTiles",
  "mayStop",
  "streams",
  // In the block.
  "turnsAt",
  "arrivalsAt",
  "handoversAt",
  "partialsAt",
  "totalsAt",
  // In scratch.
  "carriesAt",
  "accumulatorsAt",
  "spillsAt",
  "bounceAt",
] as const;
export type Setting = (typeof SETTINGS)[number];

/** The parameters of one access, in bytes. */
export const FIELDS = [
  /** The buffer's address, and the first position's offset in it. */
  "base",
  "start",
  "widthStride",
  "heightStride",
  "depthStride",
  /** In scratch: the staging area, or a span's rings. */
  "areaAt",
  "stagedHeight",
  "stagedDepth",
  /** Whether depth has the shorter stride of the two outer axes. */
  "depthIsMinor",
  /**
   * A tile whose offset, less `safeStart`, is under `safeLength` can be read whole, with its padding. So can a vector of
   * a gathered row whose index is.
   */
  "safeStart",
  "safeLength",
  /** For an input that may be asked for more than it has: the offsets that exist. Otherwise the length is 0. */
  "guardStart",
  "guardLength",
  /** An output is streamed in place only if its address and strides have none of these bits. */
  "streamMask",
  /** How far ahead to prefetch, if the tiles follow one another in memory. Otherwise it is 0. */
  "ahead",
  /**
   * How a transposing kernel prefetches a tile: how far it goes for each vector, in a stretch, and to the next stretch;
   * and after how many stretches it goes how much further. A gather's stretch is what one index picks, or 0 for none.
   */
  "aheadStep",
  "aheadStretch",
  "aheadStride",
  "aheadStretches",
  "aheadWrap",
  "gatherSize",
  "gatherStride",
] as const;
export type Field = (typeof FIELDS)[number];

/** After the accesses' cursors come these: where a tile starts on its own axes, and on the scanned axis as a whole. */
export const OWN_CURSORS = [...TILE_AXES, "position"] as const;

const numbered = <Name extends string>(names: readonly Name[], first: number): Record<Name, number> =>
  Object.fromEntries(names.map((name, index) => [name, first + index])) as Record<Name, number>;

/** The numbers of the 8-byte slots: a setting's in the block, and a field's in its access's record. */
export const SETTING_SLOTS = numbered(SETTINGS, PADDING_BYTES / 8);
export const FIELD_SLOTS = numbered(FIELDS, 0);

/** The slots whose place depends on the kernel. */
export class Slots {
  readonly cursors: number;

  constructor(
    private readonly accesses: number,
    private readonly scalars: number,
  ) {
    this.cursors = accesses + OWN_CURSORS.length;
  }

  /** Holds the scalar's own bits, not a double. */
  scalar(index: number): number {
    return PADDING_BYTES / 8 + SETTINGS.length + index;
  }

  record(access: number): number {
    return this.scalar(this.scalars) + FIELDS.length * access;
  }

  /** A loop's size, followed by each cursor's stride. Loop 0 is the innermost. */
  loop(level: number): number {
    return this.record(this.accesses) + level * (1 + this.cursors);
  }
}
