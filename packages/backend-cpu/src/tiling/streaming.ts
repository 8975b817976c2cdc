// When a tile's outputs are written past the cache. They are then staged unless they lie on whole lines, which a machine
// without streaming stores would do for nothing.
import { LINE_BYTES } from "../schedule/block.js";
import {
  contiguousElements,
  mainOutputs,
  type Problem,
  STREAMED_STRETCH_BYTES,
  type TileLayout,
} from "./problem.js";
import type { Transfer } from "./workload.js";

export const streamsOutputs = ({ work, streams }: Problem, layout: TileLayout): boolean =>
  streams &&
  work.canStream &&
  mainOutputs(work).every(
    ({ access, unit }) => unit < 4 || contiguousElements(layout, access) * unit >= STREAMED_STRETCH_BYTES,
  );

/**
 * Whether a transposed output is first laid out in scratch, where its map could transpose an input instead. Lanes that
 * cover their whole axis read one stretch, which makes up for that copy.
 */
export function bouncesAvoidably(
  { work, streams }: Problem,
  { axes: [lanes], extents: [width] }: TileLayout,
  { access, unit, isOutput }: Transfer,
): boolean {
  const splitsLines = (lanes.strides[access] * unit) % LINE_BYTES !== 0;
  return isOutput && streams && work.canStream && work.isPlainMap && splitsLines && width < lanes.size;
}
