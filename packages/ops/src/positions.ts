// Positions along one axis, for the decompositions of windows and shifts.
import type { Shape, Tensor } from "@opfuse/core";
import { broadcasted, reshaped } from "./structural.js";

/** A vector laid along `dim` of `shape`. Work on the vector first, so that it is done once for all the series. */
export const along = (vector: Tensor, dim: number, shape: Shape): Tensor =>
  broadcasted(
    reshaped(
      vector,
      shape.map((size, axis) => (axis === dim ? size : 1)),
    ),
    shape,
  );
