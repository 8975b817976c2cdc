import { createExecutor } from "@opfuse/executor";
import { expect, onTestFinished, test, vi } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { cpu } from "../src/index.js";
import { spacingsOf } from "../src/tiling/spaced.js";
import { checkSpacings } from "./drawn-spacings.mjs";

vi.mock("../src/tiling/spaced.js", { spy: true });

test.each(CPU_ENGINES)("lanes that run backwards or skip elements, on cpu:%s", async (engine) => {
  const executor = await createExecutor({ backend: cpu({ engine, threads: 3 }) });
  onTestFinished(() => executor.dispose());
  spacingsOf.mockClear();
  await checkSpacings(executor, [1, 2, 3, 4]);
  for (const spacing of [2, 3, -2, -3]) expect(spacingsOf).toHaveReturnedWith([spacing]);
});
