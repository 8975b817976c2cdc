// Runs the conformance suite and random graphs on a card, and prints a report for its owner to send us.
import { arch, release, type } from "node:os";
import { npu } from "@opfuse/backend-npu";
import { runConformance } from "@opfuse/conformance";
import { checkAgainstReference } from "@opfuse/conformance/internal";
import { createExecutor } from "@opfuse/executor";

const RANDOM_GRAPHS = { runs: 30, seed: 1 };

/** Returns whether everything that the card supports is right. */
async function report(fuse) {
  const executor = await createExecutor({ backend: npu(), fuse });
  try {
    const { description, notes } = executor.backend;
    console.log(
      [`\n## ${fuse ? "Fused" : "Op by op"}`, description, ...notes.map((note) => `note: ${note}`)].join(
        "\n",
      ),
    );
    const conformance = await runConformance(executor);
    console.log(String(conformance));
    const coverage = await checkAgainstReference(executor, RANDOM_GRAPHS);
    console.log(`random graphs: ${RANDOM_GRAPHS.runs} passed, using ${coverage.size} ops`);
    return conformance.failed.length === 0;
  } finally {
    await executor.dispose();
  }
}

console.log(`# opfuse on an Ascend card\n${type()} ${release()} ${arch()}, Node ${process.version}`);
for (const fuse of [true, false]) {
  const passed = await report(fuse).catch((error) =>
    console.log(`${error.code ?? "failed"}: ${error.message}`),
  );
  if (!passed) process.exitCode = 1;
}
