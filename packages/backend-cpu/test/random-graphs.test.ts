// `npm run soak` runs the same checks on many more graphs.

import { createExecutor } from "@opfuse/executor";
import { describe, onTestFinished, test } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { checkAgainstReference, checkFusion, checkSameBits } from "../../conformance/src/internal.ts";
import { cpu } from "../src/index.ts";

const OPTIONS = { native: { runs: 8, seed: 1, largeShare: 0.5 }, wasm: { runs: 15, seed: 2 } };

describe.each(CPU_ENGINES)("random graphs on cpu:%s", (engine) => {
  const options = OPTIONS[engine];

  async function open(threads, fuse = true) {
    const executor = await createExecutor({ backend: cpu({ engine, threads }), fuse });
    onTestFinished(() => executor.dispose());
    return executor;
  }

  test("each node agrees with the reference", async () => {
    await checkAgainstReference(await open(2), options);
  });

  test("fusion changes no bit", async () => {
    await checkFusion(await open(2), await open(2, false), options);
  });

  test("the thread count changes no bit", async () => {
    await checkSameBits([await open(1), await open(2), await open(5)], options);
  });
});
