import type { DType, HostTensor, Numeric, Shape } from "@opfuse/core";
import { integerRange, isFloat, sizeOf, wrapperTo } from "@opfuse/core/internal";
import { tensorOf } from "../compare.js";
import type { Dice } from "./dice.js";

const SPECIAL_FLOATS = [0, -0, 1, Infinity, -Infinity, Number.NaN, 1e-30, 3e38, -90, 88.5];

export function randomInput(dice: Dice, dtype: DType, shape: Shape): HostTensor {
  // One NaN ends all interest in the rest of a scan, so some inputs have none, and some only a few.
  const specialShare = dice.pick([0, 3 / sizeOf(shape), 0.1]);
  const [specials, wrap] = [isFloat(dtype) ? SPECIAL_FLOATS : integerRange(dtype), wrapperTo(dtype)];
  // Few levels make ties.
  const [levels, lowest] = [dice.pick([16, 2 ** 24]), dice.pick([-4, -4, 0])];
  const at = (): Numeric => {
    if (dice.chance(specialShare)) return dice.pick<Numeric>(specials);
    if (dtype === "bool") return dice.below(2);
    return isFloat(dtype) ? lowest + (8 * dice.below(levels)) / levels : wrap(lowest + dice.below(levels));
  };
  return tensorOf({ dtype, shape, at });
}
