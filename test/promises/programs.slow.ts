// The release's own tests, examples and guide backend, run on today's packages.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { published, ROOT } from "../../apps/release/src/workspace.js";
import { checkOutRelease, lacksRelease } from "./release.js";

const SUITES = [
  "apps/cli",
  "examples",
  ...["core", "executor", "formula", "io", "opfuse", "ops"].map((name) => `packages/${name}`),
];

/** These look inside, as do the backends' own tests, or take minutes and are among today's tests too. */
const LEFT_OUT = ["layers", "disk", "linear-planning", "large-graphs", "random-graphs", "mutation"];

/** The start of each test's name, by the only reasons for which one may fail. */
const DIFFERENCES = {
  "a reworded message or summary": [
    "run prints a summary",
    "bin refuses {}",
    "refuses bad table 4",
    "refuses bad table 7",
  ],
  "a better plan": ["lookback fuses as the guide says"],
  "a refusal that has become a feature": [
    '"(x) ** 2" fails',
    "a registry refuses a duplicate name",
    "run x titled.csv exits with 2",
    "what is ambiguous names its line and an option",
  ],
};

function runOnToday(folder) {
  const link = (path) => {
    rmSync(join(folder, path), { recursive: true, force: true });
    if (existsSync(join(ROOT, path))) symlinkSync(join(ROOT, path), join(folder, path));
  };
  for (const path of ["node_modules", "examples/node_modules"]) link(path);
  for (const { dir } of published.values()) {
    const path = relative(ROOT, dir);
    if (!existsSync(join(folder, path))) continue;
    for (const part of ["src", "dist", "bin", "node_modules", "package.json"]) link(join(path, part));
  }
  const run = (name, ...args) => spawnSync(join(ROOT, "node_modules/.bin", name), args, { cwd: folder });
  expect(String(run("tsc", "-p", "examples").stdout)).toBe("");
  const excluded = LEFT_OUT.map((name) => `--exclude=**/${name}.test.ts`);
  run(
    "vitest",
    "run",
    ...SUITES,
    ...excluded,
    "--reporter=json",
    "--outputFile=report.json",
    "--maxWorkers=1",
  );
  return JSON.parse(readFileSync(join(folder, "report.json"), "utf8"));
}

test.skipIf(lacksRelease)("the release's tests pass, but for the listed differences", () => {
  const folder = checkOutRelease();
  const { testResults, numPassedTests } = runOnToday(folder);
  const failures = testResults.flatMap(({ name, message, assertionResults }) => [
    ...(message ? [[relative(folder, name), message]] : []),
    ...assertionResults
      .filter(({ status }) => status === "failed")
      .map(({ fullName, failureMessages }) => [fullName, failureMessages[0].slice(0, 500)]),
  ]);
  const allowed = Object.values(DIFFERENCES).flat();
  expect(failures.filter(([name]) => !allowed.some((start) => name.startsWith(start)))).toEqual([]);
  expect(numPassedTests).toBeGreaterThan(500);
});
