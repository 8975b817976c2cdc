// Samples of the conformance cases, for an emulated GPU, where each shader takes long to build.
import { isQuick, LONG_BODIES } from "@opfuse/conformance/internal";

/** Each has a sibling of the same width or sign that stays. */
const SIBLING_DTYPE = / on (uint8|int16|uint16|uint32|uint64|float16)\b/;
/** A window takes many kernels, and the pitfalls have a few. */
const WINDOW = /^rolling/;
/** Long folds in float32 stay, and schedules.test.ts has them in int32. */
const LONG_FOLD = /\d{3}.* with gaps$| on (bfloat16|int32) \[.*\d{3}/;

export const isSampled = (name) =>
  isQuick(name) &&
  !SIBLING_DTYPE.test(name) &&
  !WINDOW.test(name) &&
  !LONG_FOLD.test(name) &&
  !name.startsWith("large: leak");

const OTHER_DTYPE = / on (subnormal )?(int8|int64|b?float16)\b/;
const LARGE = /^large| on .*\d{5}/;

/** For `npm test` on the first driver: one float, one integer and bool, at small sizes. */
export const isSampledFirst = (name) =>
  isSampled(name) && !OTHER_DTYPE.test(name) && !LARGE.test(name) && !LONG_BODIES.test(name);

/** For `npm test` on the second driver and in the browser: a few core ops in float32, where drivers differ. */
export const isSampledAgain = (name) =>
  isSampled(name) && /^(exp|mul|xlogy|cummax)\(.* on (subnormal )?float32( \[\d{1,2}\])?$/.test(name);
