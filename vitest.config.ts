import { fileURLToPath } from "node:url";
import { defaultExclude, defineConfig } from "vitest/config";
import { hasCompilers, skipsWithout } from "./test/support/programs.js";
import { projectsFor } from "./test/support/projects.js";

const NEED_COMPILERS = [
  "packages/backend-npu/test/**",
  "packages/backend-gpu/test/cuda*",
  "packages/backend-cpu/test/{compiler-faults,disk-cache,large-graphs,size}.test.ts",
];
const skipsCompiled = skipsWithout(
  hasCompilers,
  "the tests of kernels built as C, gpu:cuda and the NPU",
  "Install a C and a C++ compiler (apt-get install g++).",
);

export const QUICK = {
  include: ["{packages,apps}/*/test/**/*.test.ts", "examples/test/*.test.ts", "test/**/*.test.ts"],
  exclude: [...defaultExclude, ...(skipsCompiled ? NEED_COMPILERS : [])],
  env: { OPFUSE_CACHE_DIR: fileURLToPath(new URL(".cache/kernels", import.meta.url)) },
  // Compiling kernels makes much short-lived garbage.
  execArgv: ["--max-semi-space-size=64"],
  testTimeout: 120_000,
  hookTimeout: 120_000,
  maxWorkers: 2,
};

export default defineConfig(({ mode }) => ({ test: { projects: projectsFor(mode, QUICK) } }));
