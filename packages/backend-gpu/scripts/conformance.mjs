// Runs the conformance suite, random graphs and a sweep of rounding errors on this computer's GPU:
// conformance.mjs ENGINE [FILTER]. With a filter, it runs only the cases that have it in their names.
import { gpu } from "@opfuse/backend-gpu";
import { runConformance } from "@opfuse/conformance";
import { checkAgainstReference } from "@opfuse/conformance/internal";
import { createExecutor } from "@opfuse/executor";
import { worstErrors } from "./error-sweep.mjs";

const GRAPHS = { runs: 30, seed: 1 };
const [FAILED, DID_NOT_OPEN] = [1, 2];
const [engine = "webgpu", filter = ""] = process.argv.slice(2);

async function checkBeyondCases(executor) {
  await checkAgainstReference(executor, GRAPHS);
  console.log(`${GRAPHS.runs} random graphs passed`);
  for (const { name, at, error, bound } of await worstErrors(executor, 2 ** 23)) {
    console.log(`${name}: ${error.toFixed(2)} ULP at ${at}, where the bound is ${bound.toFixed(2)}`);
    if (error > bound) process.exitCode = FAILED;
  }
}

try {
  const executor = await createExecutor({ backend: gpu({ engine }) });
  console.log(`${executor.backend.description}${executor.backend.software ? " (a software adapter)" : ""}`);
  const report = await runConformance(executor, { filter: (name) => name.includes(filter) });
  console.log(String(report));
  if (report.failed.length > 0 || report.passed === 0) process.exitCode = FAILED;
  if (!filter) await checkBeyondCases(executor);
  await executor.dispose();
} catch (error) {
  console.error(error.message);
  process.exitCode = error.code === "BACKEND_UNAVAILABLE" ? DID_NOT_OPEN : FAILED;
}
