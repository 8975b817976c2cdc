// Reads the one array of a file a batch of rows at a time.
import type { TypedArray } from "@opfuse/core";
import { allocateArray, bytesPerElement, checkShape, HostTensor, sizeOf } from "@opfuse/core/internal";
import type { StoredArray } from "../format.js";
import type { Source } from "../source.js";
import { fillElements } from "../storage.js";
import type { BatchOptions, LoadedTable } from "../table/table.js";
import { fromColumnMajor } from "./npy.js";

const BATCH_BYTES = 2 ** 22;

/** A scalar is one row. */
export const rowsOf = ({ shape }: StoredArray): number => shape[0] ?? 1;

export async function* arrayBatches(
  source: Source,
  array: StoredArray,
  options: BatchOptions,
): AsyncGenerator<LoadedTable, void> {
  const { dtype, shape, columnMajor } = array;
  const [height, width, size] = [rowsOf(array), sizeOf(shape.slice(1)), bytesPerElement(dtype)];
  const { batchRows = Math.ceil(BATCH_BYTES / Math.max(width * size, 1)), recycle, signal } = options;
  const [start, end] = (options.range ?? [0, height]).map((row) => Math.min(row, height));
  // One for the batch in use, and one for the batch that is read meanwhile.
  const recycled = Array.isArray(recycle) ? recycle : [];
  for (let row = start, turn = 0; row < end || turn === 0; row += batchRows, turn++) {
    signal?.throwIfAborted();
    const rows = Math.max(Math.min(batchRows, end - row), 0);
    const batchShape = checkShape("a batch", [rows, ...shape.slice(1)]);
    const spare: TypedArray | undefined = recycled[turn % 2];
    const fits = spare?.constructor === allocateArray(dtype, 0).constructor && spare.length >= rows * width;
    const data = fits ? spare.subarray(0, rows * width) : allocateArray(dtype, rows * width);
    if (recycle && !fits) recycled[turn % 2] = data;
    if (!columnMajor) await fillElements(source, array, data, array.start + row * width * size);
    else {
      for (let column = 0; column < width && rows > 0; column++)
        await fillElements(
          source,
          array,
          data.subarray(column * rows, (column + 1) * rows),
          array.start + (column * height + row) * size,
        );
    }
    const stored = new HostTensor(dtype, batchShape, data);
    const matrix = { tensor: columnMajor ? fromColumnMajor(stored) : stored, names: [], warnings: [] };
    options.onProgress?.(end > start ? (row + rows - start) / (end - start) : 1);
    yield { rows, columns: new Map(), dates: new Map(), warnings: [], matrix: () => matrix };
  }
}
