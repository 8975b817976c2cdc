import { reference } from "@opfuse/backend-reference";
import { afterAll, describe, test } from "vitest";
import { createExecutor } from "../src/index.js";
import { checkPartitions, checkStream, drawCase } from "./drawn-streams.js";

const executor = await createExecutor({ backend: reference() });
afterAll(() => executor.dispose());

const seeds = (from, count) => Array.from({ length: count }, (_, at) => from + at);

describe("a drawn graph matches one evaluate", () => {
  test.each(seeds(0, 80))("under drawn splits and saves, seed %i", (seed) =>
    checkStream(drawCase(seed), [executor], executor),
  );
  test.each(seeds(1000, 30))("in drawn partitions, seed %i", (seed) =>
    checkPartitions(drawCase(seed), executor),
  );
});
