import { reference } from "@opfuse/backend-reference";
import { afterAll, describe, test } from "vitest";
import { createExecutor } from "../src/index.js";
import { checkPartitions, checkStream, drawCase } from "./drawn-streams.js";
import { mock } from "./mock-backend.js";

const executor = await createExecutor({ backend: reference() });
afterAll(() => executor.dispose());

/** It has no float64, windows or shifts, and knows only the folds that a user can name. */
const outside = await createExecutor({
  backend: mock({
    supports: ({ op }) => !/State$|^last$/.test(op.name),
    limits: { routines: ["sort", "searchsorted"] },
  }),
});
afterAll(() => outside.dispose());

const seeds = (from, count) => Array.from({ length: count }, (_, at) => from + at);

describe("a drawn graph matches one evaluate", () => {
  test.each(seeds(0, 40))("under drawn splits and saves, seed %i", (seed) =>
    checkStream(drawCase(seed), [executor], executor),
  );
  test.each(seeds(1000, 12))("in drawn partitions, seed %i", (seed) =>
    checkPartitions(drawCase(seed), executor),
  );
  test.each(seeds(500, 12))("moving between the reference and an outside backend, seed %i", (seed) =>
    checkStream(drawCase(seed, { dtypes: ["float32"], groups: false }), [outside, executor], executor),
  );
});
