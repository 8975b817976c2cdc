import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readTensor } from "@opfuse/io";
import { beforeAll, describe, expect, test } from "vitest";
import { freePort, skipsTemporal } from "../../../test/support/temporal.js";
import { FALLS, fallsOf, useCluster } from "./cluster.js";

describe.skipIf(skipsTemporal)("on a Temporal server", () => {
  const { temporal, root, run, startWorker, writePrices, jobFolders, untilSomeTasksAreDone } = useCluster();
  const falls = fallsOf(writePrices("days", 12));
  const DAYS = "x=days/*.csv:price";
  beforeAll(async () => void (await startWorker()));

  test("a fold of a fold, and rows, are those of one pass over the files", async () => {
    const { results } = await run(`{ worst: amin(${FALLS}, 0), falls: ${FALLS} }`, DAYS);
    expect(results.map(({ values }) => values)).toEqual([Math.min(...falls), falls]);
    expect(jobFolders()).toEqual([]);
  });

  test("rows are written in order", async () => {
    expect(await run(FALLS, DAYS, "--out", "falls.npy")).toMatchObject({ status: 0, out: "falls.npy" });
    expect([...(await readTensor(join(root, "falls.npy"))).data]).toEqual(falls);
  });

  test("groups keep their names across files, and NaN and infinities survive", async () => {
    writeFileSync(join(root, "long1.csv"), "Ticker,Close\nBOLT,4\nCOIL,1\n");
    writeFileSync(join(root, "long2.csv"), "Ticker,Close\nACME,2\nBOLT,6\nCOIL,\nDYNE,inf\n");
    const { results } = await run("sum(Close, 0, { by: Ticker })", "long*.csv");
    expect(results).toMatchObject([
      { labels: [["ACME", "BOLT", "COIL", "DYNE"]], values: [2, 10, "NaN", "Infinity"] },
    ]);
  });

  describe("a job is refused", () => {
    const secret = join(root, "../secret.csv");
    writeFileSync(secret, "1\n");
    symlinkSync(secret, join(root, "link.csv"));
    symlinkSync(join(root, ".."), join(root, "up"));
    writeFileSync(join(root, "odd1.csv"), "a\n1\n");
    writeFileSync(join(root, "odd2.csv"), "b\n1\n");

    test.concurrent.for([
      [["sum(x)", "../secret.csv"], "CONFIG", "outside the worker's root"],
      [["sum(x)", "link.csv"], "CONFIG", "outside the worker's root"],
      [["x", DAYS, "--out", "link.csv"], "CONFIG", "outside the worker's root"],
      [["x", DAYS, "--out", "up/new.csv"], "CONFIG", "outside the worker's root"],
      [["x", DAYS, "--out", "nowhere/new.csv"], "CONFIG", "nowhere"],
      [["sort(x, 0).values", DAYS], "UNSUPPORTED", "sort"],
      [["process.exit(1)", DAYS], "FORMAT", "process"],
      [["sum(x)", "odd*.csv"], "FORMAT", "odd2.csv"],
    ])("%j", async ([args, code, words], { expect }) => {
      expect((await run(...args)).error).toEqual({ code, message: expect.stringContaining(words) });
      expect([readFileSync(secret, "utf8"), existsSync(join(root, "../new.csv"))]).toEqual(["1\n", false]);
    });
  });

  test("Ctrl-C cancels the job, and leaves no file", async () => {
    writePrices("many", 500);
    const job = run(FALLS, "x=many/*.csv:price", "--out", "never.npy");
    await untilSomeTasksAreDone();
    job.child.kill("SIGINT");
    expect((await job).status).toBe("SIGINT");
    await expect.poll(() => temporal.ask("workflow", "list").stdout, { timeout: 60_000 }).toMatch("Canceled");
    expect([jobFolders(), existsSync(join(root, "never.npy"))]).toEqual([[], false]);
  });

  test("with no server there, the error names the address", async () => {
    const address = `127.0.0.1:${await freePort()}`;
    expect((await run("sum(x)", DAYS, "--temporal", address)).error).toEqual({
      code: "BACKEND_UNAVAILABLE",
      message: expect.stringContaining(address),
    });
  });
});
