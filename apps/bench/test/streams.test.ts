import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const MAIN = fileURLToPath(new URL("../dist/main.js", import.meta.url));
const bench = (args) =>
  execFileSync(process.execPath, [MAIN, ...args.split(" ")], { encoding: "utf8", stdio: "pipe" });

test("large checks and times each pass, and reports a missing peer", () => {
  const printed = bench("large --mib 5 --reps 1 --python ./none");
  expect(printed.match(/(?<=^\| )\w+(?= +\| +[\d.]+ \|)/gm)).toEqual(["read", "command", "library"]);
  expect(printed).toContain("polars is **missing**");
});

test("ticks checks and times a push", () => {
  expect(bench("ticks --reps 1")).toMatch(/\| bollinger \| +[\d.]+ \| +[\d.]+ \|/);
});
