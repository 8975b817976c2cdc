import type { skew as inNode } from "./skew.js";

/** A page does without, to keep its download small. */
export const skew: typeof inNode = () => false;
