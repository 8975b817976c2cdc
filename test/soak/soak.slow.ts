// The soak can fail: with a fault planted in a printer it does, and on the same graphs without one it passes.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { buildStandin } from "../../packages/backend-gpu/standin/build.mjs";
import { skipsDriver } from "../../packages/backend-gpu/test/drivers.js";
import { ROOT } from "../support/examples.js";

const lacksLavapipe = await skipsDriver("lavapipe", "the soak of gpu:webgpu");

/** Each fault makes a square root give its operand, or that operand's magnitude. */
const PRINTERS = [
  {
    name: "machine code",
    args: ["cpu:native"],
    fault:
      process.arch === "arm64"
        ? ["backend-cpu/dist/jit/arm/forms.js", "fsqrt: unary(0x6ea1f800)", "fsqrt: unary(0x4ea0f800)"]
        : ["backend-cpu/dist/jit/x86/vectors.js", 'case "sqrt":', 'case "sqrt": return args[0];'],
  },
  {
    name: "C",
    args: ["--config", '{"cpu":{"compiler":"cc"}}', "cpu:native"],
    fault: ["backend-cpu/dist/native/print.js", "isa.sqrt?.(to, type, a)", 'to + " = " + a + ";"'],
  },
  {
    name: "WebAssembly",
    args: ["cpu:wasm"],
    fault: ["backend-cpu/dist/wasm/opcodes.js", "f32x4.sqrt e3", "f32x4.sqrt e0"],
  },
  {
    name: "WGSL",
    args: ["gpu:webgpu"],
    fault: [
      "backend-gpu/dist/webgpu/wgsl/operations.js",
      'case "select":',
      'case "sqrt": return a; case "select":',
    ],
    skip: lacksLavapipe,
  },
  {
    name: "PTX",
    args: ["gpu:cuda"],
    fault: ["backend-gpu/dist/cuda/ptx/operations.js", 'case "bitcast":', 'case "sqrt": case "bitcast":'],
    env: { LD_LIBRARY_PATH: [buildStandin(), process.env.LD_LIBRARY_PATH ?? []].flat().join(delimiter) },
  },
];

function soak(args, env) {
  const common = ["scripts/soak.mjs", "--seed", "1", "--large", "0", "--checks", "reference"];
  return spawnSync(process.execPath, [...common, ...args], {
    cwd: ROOT,
    env: { ...process.env, ...env },
    encoding: "utf8",
  });
}

const planting = (fault) => ({
  FAULT: JSON.stringify(fault),
  NODE_OPTIONS: `--import ${new URL("plant.mjs", import.meta.url)}`,
});

test.for(PRINTERS)("a fault in the printer of $name is found", ({ args, fault, env, skip }, context) => {
  context.skip(Boolean(skip));
  expect(readFileSync(join(ROOT, "packages", fault[0]), "utf8")).toContain(fault[1]);
  const faulty = soak(["--runs", "25", ...args], { ...env, ...planting(fault) });
  expect(faulty).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/of seed 1: t\d+: element .* are wrong/),
  });

  const [, runs] = /graph (\d+) of seed/.exec(faulty.stderr);
  const sound = soak(["--runs", runs, ...args], env);
  expect(sound).toMatchObject({ status: 0, stdout: expect.stringContaining(`${runs} graphs passed`) });
});

test("a crash is a failure with its seed, and the soak goes on", () => {
  const crash = [
    "backend-cpu/dist/launch.js",
    "export ",
    'if (process.send) process.kill(process.pid, "SIGKILL"); export ',
  ];
  const { status, stdout, stderr } = soak(["--runs", "30", "--processes", "1", "cpu:wasm"], planting(crash));
  expect(stderr).toMatch(/--seed 1 --runs 25 .*SIGKILL[\s\S]*--seed 2 --runs 5 .*SIGKILL/);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/ 0 graphs passed.* 2 failed/)]);
});
