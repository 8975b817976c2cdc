import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  // Tests import sibling packages from their sources, so an edit needs no rebuild.
  ssr: { resolve: { conditions: ["opfuse-source", "node"] } },
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts", "examples/test/*.test.ts", "test/**/*.test.ts"],
    env: { OPFUSE_CACHE_DIR: fileURLToPath(new URL(".cache/kernels", import.meta.url)) },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
  },
});
