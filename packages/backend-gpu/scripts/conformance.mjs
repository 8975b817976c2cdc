// Runs the conformance suite, random graphs and a sweep of rounding errors on this computer's GPU.
import { gpu } from "@opfuse/backend-gpu";
import { runConformance } from "@opfuse/conformance";
import { checkAgainstReference } from "@opfuse/conformance/internal";
import { createExecutor } from "@opfuse/executor";
import { worstErrors } from "./error-sweep.mjs";

const GRAPHS = { runs: 30, seed: 1 };

try {
  const executor = await createExecutor({ backend: gpu({ engine: "webgpu" }) });
  console.log(`${executor.backend.description}${executor.backend.software ? " (a software adapter)" : ""}`);
  const report = await runConformance(executor);
  console.log(String(report));
  if (report.failed.length > 0) process.exitCode = 1;
  await checkAgainstReference(executor, GRAPHS);
  console.log(`${GRAPHS.runs} random graphs passed`);
  for (const { name, at, error, bound } of await worstErrors(executor, 2 ** 23)) {
    console.log(`${name}: ${error.toFixed(2)} ULP at ${at}, where the bound is ${bound.toFixed(2)}`);
    if (error > bound) process.exitCode = 1;
  }
  await executor.dispose();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
