// Checks the arrays that a caller asks results to be written into.
import { OpfuseError, type TypedArray } from "@opfuse/core";
import {
  arrayNameOf,
  isPlainObject,
  show,
  sizeOf,
  type TensorType,
  typedArrayName,
} from "@opfuse/core/internal";

/** Comparing every array with every other is quickest for a few, and would take minutes for a wide tree. */
const MAX_PAIRS = 1 << 12;

const rangesMeet = (a: TypedArray, b: TypedArray): boolean =>
  a.byteOffset < b.byteOffset + b.byteLength && b.byteOffset < a.byteOffset + a.byteLength;

const isShared = (buffer: ArrayBufferLike): boolean => buffer[Symbol.toStringTag] === "SharedArrayBuffer";

/** Whether writing `array`, one of `outCount`, might change an input. A needless yes costs only a copy. */
export function mayOverwrite(array: TypedArray, inputs: readonly unknown[], outCount: number): boolean {
  if (inputs.length * outCount > MAX_PAIRS) return true;
  const { buffer } = array;
  // Two SharedArrayBuffers can be the same memory, and nothing says when they are.
  const shared = isShared(buffer);
  return inputs.some(
    (input) =>
      ArrayBuffer.isView(input) &&
      (input.buffer === buffer || (shared && isShared(input.buffer))) &&
      rangesMeet(input as TypedArray, array),
  );
}

const overlap = (a: TypedArray, b: TypedArray | undefined): boolean =>
  a.buffer === b?.buffer && rangesMeet(a, b);

/** One of `arrays` that overlaps another. */
function findOverlap(arrays: readonly (TypedArray | undefined)[]): TypedArray | undefined {
  if (arrays.length ** 2 <= MAX_PAIRS)
    return arrays.find(
      (array, at) => array && arrays.some((other, before) => before < at && overlap(array, other)),
    );
  const previous = new Map<ArrayBufferLike, TypedArray>();
  const filled = arrays.filter((array): array is TypedArray => Boolean(array?.length));
  for (const array of filled.sort((a, b) => a.byteOffset - b.byteOffset)) {
    if (overlap(array, previous.get(array.buffer))) return array;
    previous.set(array.buffer, array);
  }
  return undefined;
}

/** The array for each result, if `out` gives one. */
export function matchOut(
  out: unknown,
  skeleton: unknown,
  results: readonly TensorType[],
): (TypedArray | undefined)[] {
  const arrays: (TypedArray | undefined)[] = [];

  function match(given: unknown, wanted: unknown, path: string): void {
    if (given === undefined) return;
    if (typeof wanted === "number") {
      arrays[wanted] = checkArray(given, results[wanted], path);
      return;
    }
    const [branches, isList] = [wanted as Record<string, unknown>, Array.isArray(wanted)];
    if (!(isList ? Array.isArray(given) : isPlainObject(given))) {
      const expected = isList ? "an array" : "an object";
      throw new OpfuseError(
        "CONFIG",
        `${path} is ${show(given)}, but the tree has ${expected} there. Mirror the tree.`,
      );
    }
    for (const [key, branch] of Object.entries(given as object)) {
      if (!Object.hasOwn(branches, key)) {
        throw new OpfuseError(
          "CONFIG",
          `${path} has the key ${show(key)}. The tree's are ${Object.keys(branches).join(", ")}.`,
        );
      }
      match(branch, branches[key], isList ? `${path}[${key}]` : `${path}.${key}`);
    }
  }

  match(out, skeleton, "out");
  const clash = arrays.length > 1 && findOverlap(arrays);
  if (!clash) return arrays;
  throw new OpfuseError(
    "CONFIG",
    `The out array for result ${arrays.lastIndexOf(clash) + 1} of ${results.length} overlaps another. Give each result its own.`,
  );
}

function checkArray(given: unknown, { dtype, shape }: TensorType, path: string): TypedArray {
  if (typedArrayName(given) !== arrayNameOf(dtype)) {
    throw new OpfuseError(
      "DTYPE",
      `${path} is ${show(given)}, but the result is ${dtype}. Pass its own kind: ${arrayNameOf(dtype)}.`,
    );
  }
  const array = given as TypedArray;
  if (array.length === sizeOf(shape)) return array;
  throw new OpfuseError(
    "SHAPE",
    `${path} has ${array.length} elements, but a result of shape ${show(shape)} has ${sizeOf(shape)}. Pass an array of that length.`,
  );
}
