// Which conformance cases `npm test` runs on an emulated GPU, where each shader takes long to build.
import { isQuick, LONG_BODIES } from "@opfuse/conformance/internal";

/** Each has a sibling of the same width or sign that stays. */
const SIBLING_DTYPE = / on (uint8|int16|uint16|uint32|uint64|float16)\b/;
/** A window takes many kernels. The pitfalls have a few. */
const WINDOW_OR_LONG_SERIES = /^rolling|\d{3}.* with gaps$/;
const FLOAT32_VECTOR = /^pitfall| on (subnormal )?float32( \[\d{1,2}\])?$/;

export const isSampled = (name) =>
  isQuick(name) &&
  !SIBLING_DTYPE.test(name) &&
  !WINDOW_OR_LONG_SERIES.test(name) &&
  !name.startsWith("large: leak");

/** For the second driver and the browser. Drivers differ in their floats. */
export const isSampledAgain = (name) => FLOAT32_VECTOR.test(name) && isQuick(name) && !LONG_BODIES.test(name);
