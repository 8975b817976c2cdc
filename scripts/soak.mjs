// Runs many random graphs on the named backends: npm run soak -- --runs 2000 cpu:native cpu:wasm
import { parseArgs } from "node:util";
import { checkAgainstReference, checkFusion, checkSameBits } from "../packages/conformance/dist/internal.js";
import { createExecutor } from "../packages/opfuse/dist/index.js";

const USAGE = "usage: npm run soak -- [--runs N] [--seed N] [--large SHARE] [--shrink] [BACKEND...]";
const THREAD_COUNTS = [1, 2, 5];

async function soak(backend, options) {
  const opened = [];
  const open = async (config) => opened[opened.push(await createExecutor({ backend, ...config })) - 1];
  try {
    const executor = await open();
    const checks = {
      "each node against the reference": () => checkAgainstReference(executor, options),
      "fused against unfused": async () => checkFusion(executor, await open({ fuse: false }), options),
    };
    if (backend.startsWith("cpu")) {
      checks[`${THREAD_COUNTS.join(", ")} threads`] = async () =>
        checkSameBits(await Promise.all(THREAD_COUNTS.map((threads) => open({ cpu: { threads } }))), options);
    }
    for (const [name, check] of Object.entries(checks)) {
      const nodes = [...(await check()).values()].reduce((total, count) => total + count, 0);
      console.log(`${executor.backend.name}: ${name}: ${nodes} nodes passed`);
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
      shrink: { type: "boolean", default: false },
    },
  });
  const [runs, seed, largeShare] = [values.runs, values.seed, values.large].map(Number);
  if (!(Number.isInteger(runs) && runs > 0 && Number.isInteger(seed) && largeShare >= 0 && largeShare <= 1))
    throw new Error("--runs and --seed take whole numbers, and --large a number from 0 to 1.");
  return {
    backends: positionals.length > 0 ? positionals : ["cpu"],
    options: { runs, seed, largeShare, shrink: values.shrink },
  };
}

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

try {
  const { backends, options } = readArguments();
  console.log(`${options.runs} graphs from seed ${options.seed}`);
  for (const backend of backends) await soak(backend, options).catch((error) => fail(error.message));
} catch (error) {
  fail(`${error.message}\n${USAGE}`);
}
