// These run the built commands, since every contender is a process.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, test } from "vitest";
import { Bench } from "../src/measure/bench.js";
import { VARIANTS } from "../src/tasks/workloads.js";

const folder = mkdtempSync(join(tmpdir(), "opfuse-bench-test-"));
afterAll(() => rmSync(folder, { recursive: true }));

const built = (name) => fileURLToPath(new URL(`../dist/${name}.js`, import.meta.url));
const node = (name, flags = "") =>
  spawnSync(process.execPath, [built(name), ...flags.split(" ")], { cwd: folder, encoding: "utf8" });
const savedRun = () => JSON.parse(readFileSync(join(folder, "run.json"), "utf8"));

test("a run checks and times every workload, reports a missing peer, and renders again from its JSON", () => {
  const contenders = "cpu:wasm,cpu:wasm/end-to-end,torch,loop,floor";
  const run = node(
    "main",
    `--modes overhead --contenders ${contenders} --reps 2 --python ./none --json run.json`,
  );
  expect(run.status, run.stderr).toBe(0);
  const { rows } = savedRun();
  expect(rows.map(({ workload }) => workload)).toEqual([
    "exp-mul",
    "xlogy",
    "cummax",
    "five-ops",
    "drawdown",
    "kl",
  ]);
  const timed = { samples: [expect.any(Number), expect.any(Number)] };
  for (const { cells } of rows)
    expect(cells).toEqual({
      "cpu:wasm": { ...timed, kernels: 1 },
      "cpu:wasm/end-to-end": timed,
      loop: timed,
      floor: timed,
    });
  expect(run.stdout).toMatch(/torch is \*\*missing\*\*: .*ENOENT/);
  expect(node("main", "--from run.json").stdout).toBe(run.stdout);
});

test("a cold start runs the compiler only through C, and not with a warm cache", () => {
  node(
    "main",
    "--modes cold --variants tiny --workloads exp-mul --contenders cpu:native,through-c --json run.json",
  );
  const [{ cells }] = savedRun().rows;
  expect(cells["cpu:native"].compilerRuns).toBe(0);
  expect(cells["through-c"].compilerRuns).toBeGreaterThan(0);
  expect(cells["through-c/warm-cache"].compilerRuns).toBe(0);
});

test("startup times machine code, C and the command", () => {
  const { stdout, stderr } = node("main", "startup --reps 1");
  expect(stdout, stderr).toMatch(/five-ops.*\d [≥<] 20[\s\S]+rows of CSV.*\d [≤>] 4/);
  expect(stdout).toMatch(/cpu:native: machine code for .*\n- through-c: C for /);
});

const contender = (name, job) => {
  const driver = `export default () => ({ describe: () => "", prepare: (_, [a, p]) => (${job}) })`;
  const args = [built("measure/serve"), `data:text/javascript,${encodeURIComponent(driver)}`, "{}"];
  return { name, role: "JS library", command: () => ({ program: process.execPath, args }) };
};
const reading = (formula) => `read: ([positions]) => [positions.map((at) => ${formula})]`;

test("a wrong answer is never timed, and a crash spoils no other result", async () => {
  using bench = new Bench({ folder }, { turns: 1 });
  const cells = await bench.time({ ...VARIANTS.tiny, workload: "exp-mul" }, [
    contender("wrong", `{ run() {}, ${reading("Math.exp(a[at]) * p[at]")} }`),
    contender(
      "crashes",
      `{ run() { if (p.ran) process.exit(3); p.ran = true; }, ${reading("Math.exp(a[at] * p[at])")} }`,
    ),
    contender("right", `{ run() {}, ${reading("Math.exp(a[at] * p[at])")} }`),
  ]);
  expect(cells).toEqual({
    wrong: { failure: expect.stringContaining("wrong answer") },
    crashes: { failure: expect.stringContaining("ended with 3") },
    right: { samples: [expect.any(Number)] },
  });
});

test("a formula is timed only where it agrees with the referee, who need not be timed", async () => {
  const task = { name: "product", formula: "a * p", inputs: { a: [50, 3], p: [3] }, dtype: "float64" };
  const [referee, right, wrong] = ["a[at] * p[at % 3]", "p[at % 3] * a[at]", "a[at] * p[0]"].map(
    (formula, index) => contender(["referee", "right", "wrong"][index], `{ run() {}, ${reading(formula)} }`),
  );
  using bench = new Bench({ folder }, { turns: 1 });
  expect(await bench.time(task, [wrong, right], referee)).toEqual({
    wrong: { failure: expect.stringContaining("at position 1") },
    right: { samples: [expect.any(Number)] },
  });
});

test("a draw prints a seed, and without its referee says that it is unchecked", () => {
  const run = node(
    "main",
    "drawn-wasm --count 2 --elements 999 --contenders cpu:wasm --reps 1 --python ./none",
  );
  expect(run.status, run.stderr).toBe(0);
  expect(run.stdout).toMatch(/seed \d+,.*\| 2 +\|[^\n]* [\d.]+ \|\n.*2 of 2 jobs are \*\*unchecked\*\*/s);
});

test.each([
  ["quick", /"quick" is no suite. Use core, drawn/],
  ["named --layouts axis-2", /"axis-2" is unknown. Use last-axis/],
  ["--workloads softmax", /"softmax" is unknown. Use exp-mul/],
  ["--reps 0", /whole number above 0/],
  ["--fast", /Unknown option/],
])("%s is refused", (flags, message) => {
  expect(node("main", flags)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
});

test("the demo explains, checks and times the five-op graph", () => {
  const { status, stdout, stderr } = node("demo");
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/Backend: cpu:.*\nPlan: +1 kernel, 0 B of temporaries/);
  expect(stdout).toMatch(/Check: +equal is true/);
  expect(stdout.match(/\w[\w ]*?(?= +[\d.]+ ms)/g)).toEqual(["fused", "unfused", "plain JS loop"]);
});
