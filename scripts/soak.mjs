// Runs many random graphs on the named backends: npm run soak -- --runs 2000 cpu:native cpu:wasm
import { parseArgs } from "node:util";
import {
  checkAgainstReference,
  checkFusion,
  checkGradients,
  checkSameBits,
} from "../packages/conformance/dist/internal.js";
import { createExecutor } from "../packages/opfuse/dist/index.js";

const USAGE =
  "usage: npm run soak -- [--runs N] [--seed N] [--large SHARE] [--checks LIST] [--no-fuse] [--shrink] [BACKEND...]";
const THREAD_COUNTS = [1, 2, 5];

const CHECKS = {
  reference: (executor, _, options) => checkAgainstReference(executor, options),
  fusion: async (executor, open, options) => checkFusion(executor, await open({ fuse: false }), options),
  threads: async (_, open, options) =>
    checkSameBits(await Promise.all(THREAD_COUNTS.map((threads) => open({ cpu: { threads } }))), options),
  gradients: (executor, _, options) => checkGradients(executor, { ...options, largeShare: 0 }),
};
/** They need threads, and float64. */
const ON_THE_CPU_ALONE = ["threads", "gradients"];

async function soak(backend, { checks, fuse, options }) {
  const opened = [];
  const open = async (config) => opened[opened.push(await createExecutor({ backend, fuse, ...config })) - 1];
  try {
    const executor = await open();
    for (const name of checks.filter(
      (name) => !ON_THE_CPU_ALONE.includes(name) || backend.startsWith("cpu"),
    )) {
      const coverage = await CHECKS[name](executor, open, options);
      const nodes = [...coverage.values()].reduce((total, count) => total + count, 0);
      console.log(
        `${executor.backend.name}: ${name}: ${options.runs} graphs, ${nodes} nodes, ${coverage.size} ops passed`,
      );
    }
  } finally {
    await Promise.all(opened.map((executor) => executor.dispose()));
  }
}

function readArguments() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      runs: { type: "string", default: "500" },
      seed: { type: "string", default: String(Date.now() % 1e6) },
      large: { type: "string", default: "0.15" },
      checks: { type: "string", default: Object.keys(CHECKS).join() },
      "no-fuse": { type: "boolean", default: false },
      shrink: { type: "boolean", default: false },
    },
  });
  const [runs, seed, largeShare] = [values.runs, values.seed, values.large].map(Number);
  if (!(Number.isInteger(runs) && runs > 0 && Number.isInteger(seed) && largeShare >= 0 && largeShare <= 1))
    throw new Error("--runs and --seed take whole numbers, and --large a number from 0 to 1.");
  const checks = values.checks.split(",");
  if (!checks.every((name) => Object.hasOwn(CHECKS, name)))
    throw new Error(`--checks takes some of ${Object.keys(CHECKS).join(", ")}, separated by commas.`);
  return {
    checks,
    fuse: !values["no-fuse"],
    backends: positionals.length > 0 ? positionals : ["cpu"],
    options: { runs, seed, largeShare, shrink: values.shrink },
  };
}

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

try {
  const { backends, ...settings } = readArguments();
  console.log(`${settings.options.runs} graphs from seed ${settings.options.seed}`);
  for (const backend of backends) await soak(backend, settings).catch((error) => fail(error.message));
} catch (error) {
  fail(`${error.message}\n${USAGE}`);
}
