// Temporal runs a workflow from one bundled script. Bundling here spares each worker seconds of webpack at its start.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";

const inDist = (name) => fileURLToPath(new URL(`../dist/${name}`, import.meta.url));

const { code } = await bundleWorkflowCode({
  workflowsPath: inDist("workflow.js"),
  logger: new DefaultLogger("WARN"),
});
writeFileSync(inDist("workflow.bundle.txt"), code);
