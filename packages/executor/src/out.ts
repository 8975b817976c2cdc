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

export const overlap = (a: TypedArray, b: TypedArray): boolean =>
  a.buffer === b.buffer &&
  a.byteOffset < b.byteOffset + b.byteLength &&
  b.byteOffset < a.byteOffset + a.byteLength;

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
      const array = checkArray(given, results[wanted], path);
      if (arrays.some((other) => other && overlap(other, array))) {
        throw new OpfuseError("CONFIG", `${path} overlaps another out array. Give each result its own.`);
      }
      arrays[wanted] = array;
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
  return arrays;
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
