// Runs the conformance suite and random graphs on this computer's GPU.
import { gpu } from "@opfuse/backend-gpu";
import { runConformance } from "@opfuse/conformance";
import { checkAgainstReference } from "@opfuse/conformance/internal";
import { createExecutor } from "@opfuse/executor";

const GRAPHS = { runs: 30, seed: 1 };

try {
  const executor = await createExecutor({ backend: gpu({ engine: "webgpu" }) });
  console.log(`${executor.backend.description}${executor.backend.software ? " (a software adapter)" : ""}`);
  const report = await runConformance(executor);
  console.log(String(report));
  if (report.failed.length > 0) process.exitCode = 1;
  await checkAgainstReference(executor, GRAPHS);
  console.log(`${GRAPHS.runs} random graphs passed`);
  await executor.dispose();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
