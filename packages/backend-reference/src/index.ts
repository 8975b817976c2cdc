import type { BackendFactory } from "@opfuse/core";
import { checkOptions } from "@opfuse/core/internal";

/** Plain loops, op by op: slow, and the standard that other backends are held to. */
export function reference(options?: Record<string, never>): BackendFactory {
  checkOptions("reference", options, {});
  // Loaded on demand, so that a page that never opens it does not fetch it.
  return { name: "reference", open: async () => (await import("./backend.js")).open() };
}
