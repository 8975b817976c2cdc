// Folds as a user would define them. A backend has never heard of these, so it must run their formulas or refuse them.
import type { Tensor } from "@opfuse/core";
import {
  argmax,
  defineReduction,
  defineScan,
  gt,
  isnan,
  logsumexp,
  maximum,
  minimum,
  type OpFunction,
  rolling,
  sub,
  where,
} from "@opfuse/ops";

const ABOVE = {
  operands: ["x", "level"],
  promotion: "float",
  identity: [Number.NaN],
  lift: (x: Tensor, level: Tensor) => [where(gt(x, level), x, Number.NaN)],
} as const;

const latestAbove = defineScan({
  ...ABOVE,
  name: "latestAbove",
  combine: ([earlier], [later]) => [where(isnan(later), earlier, later)],
});

/** Not commutative, so it shows whether elements are kept in order. */
const firstAbove = defineReduction({
  ...ABOVE,
  name: "firstAbove",
  singleAxis: true,
  combine: ([earlier], [later]) => [where(isnan(earlier), later, earlier)],
});

const reach = defineReduction({
  name: "reach",
  operands: ["high", "low"],
  promotion: "float",
  commutative: true,
  needsElements: true,
  identity: [-Infinity, Infinity],
  combine: (a, b) => [maximum(a[0], b[0]), minimum(a[1], b[1])],
  finish: ([high, low]) => sub(high, low),
});

export const USER_FOLDS: readonly OpFunction[] = [
  latestAbove,
  firstAbove,
  reach,
  ...[firstAbove, reach, argmax, logsumexp].map((reduction: OpFunction) => rolling(reduction)),
];
