import { runConformance } from "@opfuse/conformance";
import { checkAgainstReference, checkFusion } from "@opfuse/conformance/internal";
import { describe, expect, test } from "vitest";
import { open, report, useStandin } from "./standin.js";

useStandin();

/** What CANN has no operator for. */
const LACKING = /^logcumsumexp with |^\w+ with uint(16|32|64)/;
/** These are one op each, so they take the same path with and without fusion. */
const SLOW_AND_ALIKE = /^large: (binding size|dispatch limit|leak on readback)/;
const RUNS = 25;

describe.each([true, false])("on an A2 with fuse: %s", (fuse) => {
  test("passes the conformance suite", { timeout: 300_000 }, async () => {
    const executor = await open({ fuse });
    const { failed, skipped } = await runConformance(executor, {
      filter: (name) => fuse || !SLOW_AND_ALIKE.test(name),
    });
    expect(executor.backend.notes).toEqual([]);
    expect(failed).toEqual([]);
    expect(skipped.filter(({ reason }) => !LACKING.test(reason))).toEqual([]);
  });

  test("agrees with the reference on random graphs", async () => {
    const executor = await open({ fuse });
    const probes = report().calls.aclrtcCompileProg;
    const coverage = await checkAgainstReference(executor, { runs: RUNS, seed: 5, largeShare: 0 });
    expect(coverage.size).toBeGreaterThan(30);
    expect(report().calls.aclrtcCompileProg > probes).toBe(fuse);
  });
});

test("fusion changes no result of a random graph", async () => {
  const [fused, unfused] = [await open({}, { tile: 64 }), await open({ fuse: false })];
  expect((await checkFusion(fused, unfused, { runs: RUNS, seed: 6, largeShare: 0.04 })).size).toBeGreaterThan(
    30,
  );
});
