// Bare little-endian elements in row-major order, as `ndarray.tofile` writes them.
import { DTYPES, type HostTensor, OpfuseError } from "@opfuse/core";
import { anything, bytesPerElement, checkShape, oneOf, show, sizeOf } from "@opfuse/core/internal";
import { ReadError } from "../advice.js";
import { type Chunks, type Format, type StoredArray, UNNAMED } from "../format.js";
import type { ReadOptions } from "../options.js";
import type { Source } from "../source.js";
import { chunksOf, readExtent } from "../storage.js";
import type { NamedColumns } from "../table/table.js";

async function openArray(source: Source, { dtype, shape: given }: ReadOptions): Promise<StoredArray> {
  if (!dtype) {
    const remedy = { options: { dtype: "float32" }, when: "or whichever type they have" } as const;
    throw new ReadError("CONFIG", "raw bytes do not say their type.", [remedy]);
  }
  const width = bytesPerElement(dtype);
  const shape = given === undefined ? [Math.ceil(source.size / width)] : checkShape("the tensor", given);
  if (sizeOf(shape) * width === source.size) return { dtype, shape, start: 0 };
  throw new OpfuseError(
    "FORMAT",
    `its ${source.size} bytes are ${source.size / width} ${dtype} elements, not the ${sizeOf(shape)} of shape ${show(shape)}. ` +
      "Check the dtype and the shape, and that the file is whole.",
  );
}

const read = async (source: Source, options: ReadOptions): Promise<HostTensor> =>
  readExtent(source, { ...(await openArray(source, options)), end: source.size }, options);

const encode = ([[, tensor]]: NamedColumns): Chunks => chunksOf((tensor as HostTensor).data);

export const bin: Format = {
  options: { dtype: oneOf(DTYPES), shape: anything },
  holdsSeveral: false,
  open: (source, options) => new Map([[UNNAMED, () => read(source, options)]]),
  openArray,
  encode,
  appender: async () => ({ append: encode }),
};
