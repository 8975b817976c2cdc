import { defineConfig } from "vitest/config";
import quick from "./vitest.config.js";

// Checks that need other compilers, sanitizers or several gigabytes. CI runs them after `npm test`.
export default defineConfig({
  ...quick,
  test: {
    ...quick.test,
    include: ["{packages,apps}/*/test/**/*.slow.ts", "test/**/*.slow.ts"],
    testTimeout: 900_000,
  },
});
