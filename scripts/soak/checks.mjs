// The soak's checks. Each is given a way to open an executor with further options.
import {
  checkAgainstReference,
  checkFusion,
  checkGradients,
  checkSameBits,
  checkStreams,
} from "../../packages/conformance/dist/internal.js";

const THREAD_COUNTS = [1, 2, 5];

export const CHECKS = {
  reference: async (open, options) => checkAgainstReference(await open(), options),
  fusion: async (open, options) => checkFusion(await open(), await open({ fuse: false }), options),
  threads: async (open, options) =>
    checkSameBits(await Promise.all(THREAD_COUNTS.map((threads) => open({ cpu: { threads } }))), options),
  gradients: async (open, options) => checkGradients(await open(), { ...options, largeShare: 0 }),
  streams: async (open, options) => checkStreams(await open(), options),
};

/** Only the CPU has threads, and central differences need float64. */
export function appliesTo(backend, check) {
  if (check === "threads") return backend.startsWith("cpu");
  return check !== "gradients" || /^(cpu|gpu:cuda)/.test(backend);
}
