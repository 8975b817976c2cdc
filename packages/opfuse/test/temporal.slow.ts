import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readTensor } from "@opfuse/io";
import { beforeAll, describe, expect, test } from "vitest";
import { skipsTemporal } from "../../../test/support/temporal.js";
import { FALLS, fallsOf, useCluster } from "./cluster.js";

describe.skipIf(skipsTemporal)("with two workers", () => {
  const { root, run, startWorker, writePrices, untilSomeTasksAreDone } = useCluster();
  const workers = [];
  beforeAll(async () => void workers.push(...(await Promise.all([startWorker(), startWorker()]))));

  test("a job of 5,000 small partitions finishes", async () => {
    const falls = fallsOf(writePrices("many", 5000));
    const { results, streamed } = await run(`amin(${FALLS}, 0)`, "x=many/*.csv:price");
    expect([results[0].values, streamed.files]).toEqual([Math.min(...falls), 5000]);
  });

  test("one is killed in the middle of a job, whose result is right, with no partial file", async () => {
    const falls = fallsOf(writePrices("days", 200));
    const before = readdirSync(root);
    const job = run(FALLS, "x=days/*.csv:price", "--out", "falls.npy");
    await untilSomeTasksAreDone();
    workers[0].kill("SIGKILL");
    expect(readdirSync(root)).not.toContain("falls.npy");
    expect((await job).status).toBe(0);
    expect([...(await readTensor(join(root, "falls.npy"))).data]).toEqual(falls);
    expect(readdirSync(root).sort()).toEqual([...before, "falls.npy"].sort());
  });
});
