// Bare little-endian elements in row-major order, as `ndarray.tofile` writes them.
import { DTYPES, type HostTensor, OpfuseError } from "@opfuse/core";
import { anything, bytesPerElement, checkShape, oneOf, show, sizeOf } from "@opfuse/core/internal";
import { setting } from "./errors.js";
import { type Format, UNNAMED } from "./format.js";
import type { ReadOptions } from "./options.js";
import type { Source } from "./source.js";
import { chunksOf, readExtent } from "./storage.js";

async function read(source: Source, { dtype, shape: given, onProgress }: ReadOptions): Promise<HostTensor> {
  if (!dtype) {
    throw new OpfuseError(
      "CONFIG",
      `raw bytes do not say their type. Give it, as in ${setting("dtype", "float32")}.`,
    );
  }
  const width = bytesPerElement(dtype);
  const shape = checkShape("the tensor", given ?? [Math.ceil(source.size / width)]);
  if (sizeOf(shape) * width === source.size)
    return readExtent(source, { dtype, shape, start: 0, end: source.size }, onProgress);
  throw new OpfuseError(
    "FORMAT",
    `its ${source.size} bytes are ${source.size / width} ${dtype} elements, not the ${sizeOf(shape)} of shape ${show(shape)}. ` +
      "Check the dtype and the shape, and that the file is whole.",
  );
}

export const bin: Format = {
  options: { dtype: oneOf(DTYPES), shape: anything },
  holdsSeveral: false,
  open: (source, options) => new Map([[UNNAMED, () => read(source, options)]]),
  encode: ([[, { data }]]) => chunksOf(data),
};
