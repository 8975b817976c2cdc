import { defineConfig } from "vitest/config";
import { projectsFor } from "./test/support/projects.js";
import { QUICK } from "./vitest.config.js";

// Checks that need other compilers, sanitizers, several gigabytes or much time. CI runs them after `npm test`.
const SLOW = {
  ...QUICK,
  include: ["{packages,apps}/*/test/**/*.slow.ts", "test/**/*.slow.ts"],
  testTimeout: 900_000,
};

export default defineConfig(({ mode }) => ({ test: { projects: projectsFor(mode, SLOW, []) } }));
