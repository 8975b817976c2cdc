import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";

/** Counts do not vary from run to run, so the only slack is for the longer numbers in a larger graph's keys. */
const MAX_GROWTH = 1.1;

/** The work for each node at ten times `nodes`, over that at `nodes`. */
async function growth(graph, backend, nodes) {
  const script = fileURLToPath(new URL("count-work.mjs", import.meta.url));
  const args = [script, graph, backend, nodes, 10 * nodes];
  const { stdout } = await promisify(execFile)(process.execPath, args, { timeout: 110_000 });
  const [small, large] = JSON.parse(stdout);
  return large / small;
}

test.each([
  ["chain", 10_000],
  ["diamonds", 10_000],
  ["fans", 10_000],
  ["views", 1000],
  ["folds", 1000],
])("%s: planning takes linear work from %i nodes to ten times as many", async (graph, nodes) => {
  expect(await growth(graph, "linear", nodes)).toBeLessThan(MAX_GROWTH);
});

test.each(["loop", "includes", "spread"])(
  "the count sees a pass that is quadratic by way of %s",
  async (how) => {
    expect(await growth("chain", how, 200)).toBeGreaterThan(2 * MAX_GROWTH);
  },
);
