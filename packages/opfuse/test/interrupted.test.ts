// The command, stopped by a signal while it writes. These use dist/, which `npm test` builds first.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { tensor } from "@opfuse/core";
import { writeTensors } from "@opfuse/io";
import { expect, onTestFinished, test } from "vitest";

const COMMAND = fileURLToPath(new URL("../bin/opfuse.js", import.meta.url));

/** Starts to overwrite `out.csv`, which would take seconds, and returns once the temporary file is there. */
async function startWriting() {
  const folder = mkdtempSync(join(tmpdir(), "opfuse-signal-"));
  writeFileSync(join(folder, "out.csv"), "old");
  const args = ["run", "arange(20000000) / 7", "--backend", "cpu:wasm", "--out", "out.csv"];
  const child = spawn(process.execPath, [COMMAND, ...args], { cwd: folder });
  onTestFinished(() => {
    child.kill("SIGKILL");
    rmSync(folder, { recursive: true });
  });
  const ended = Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
  const temporaries = () => readdirSync(folder).filter((name) => name.endsWith(".tmp"));
  await expect.poll(temporaries, { timeout: 100_000, interval: 10 }).toHaveLength(1);
  return { folder, child, ended, temporaries };
}

test.each(["SIGINT", "SIGTERM", "SIGHUP"])(
  "%s ends it silently, and leaves only the old file",
  async (name) => {
    const { folder, child, ended } = await startWriting();
    child.kill(name);
    expect(await ended).toEqual([[null, name], "", ""]);
    expect([readdirSync(folder), readFileSync(join(folder, "out.csv"), "utf8")]).toEqual([
      ["out.csv"],
      "old",
    ]);
  },
);

test("the next write removes what a killed one left, but not what a living one is writing", async () => {
  const { folder, child, ended, temporaries } = await startWriting();
  child.kill("SIGSTOP");
  await writeTensors(join(folder, "other.npy"), tensor(1));
  child.kill("SIGKILL");
  await ended;
  expect(temporaries()).toHaveLength(1);
  await writeTensors(join(folder, "other.npy"), tensor(1));
  expect(readdirSync(folder)).toEqual(["other.npy", "out.csv"]);
});
