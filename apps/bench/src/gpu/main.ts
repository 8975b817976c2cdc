// The GPU workloads, beside the unfused plan, CUDA peers, jax-js and a copy kernel, all on one GPU.
import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { messageOf } from "@opfuse/core/internal";
import { createExecutor } from "opfuse";
import { type Contender, nodeCommand, npmPeer, pythonPeer, type Role } from "../contenders.js";
import { namesIn } from "../flags.js";
import type { Ratio } from "../markdown.js";
import { SIX } from "../modes.js";
import { runSections } from "../run.js";
import { renderTables } from "../tables.js";
import { VARIANT_NAMES, WORKLOAD_NAMES } from "../workloads.js";

const OURS = "gpu:webgpu";
const MODES = ["resident", "queued"] as const;

function contender(name: string, role: Role, driver: string, options: object = {}): Contender {
  return { name, role, command: () => nodeCommand(driver, options) };
}

const CONTENDERS: readonly Contender[] = [
  contender(OURS, "ours", "opfuse", { config: { backend: OURS } }),
  contender("unfused", "ours", "opfuse", { config: { backend: OURS, fuse: false } }),
  ...["torch:cuda", "torch.compile:cuda", "jax:cuda"].map(pythonPeer),
  npmPeer("jax-js", { device: "webgpu" }),
  contender("copy", "floor", "gpu-copy"),
];

const RATIOS = (["Python peer", "JS library", "floor"] as const).map((role): Ratio => [OURS, role]);

async function main(): Promise<void> {
  const text = { type: "string" } as const;
  const { values: flags } = parseArgs({
    options: { modes: text, variants: text, workloads: text, contenders: text, python: text, json: text },
  });
  const everyone = CONTENDERS.map(({ name }) => name);
  const modes = namesIn("modes", flags.modes, MODES) ?? MODES;
  const variants = namesIn("variants", flags.variants, VARIANT_NAMES) ?? ["headline"];
  const workloads = namesIn("workloads", flags.workloads, WORKLOAD_NAMES) ?? SIX;
  const contenders = namesIn("contenders", flags.contenders, everyone) ?? everyone;
  const probe = await createExecutor({ backend: OURS });
  await probe.dispose();

  const report = await runSections(
    modes.map((mode) => ({ mode, variants, workloads, contenders })),
    CONTENDERS,
    {
      threads: availableParallelism(),
      python: flags.python ?? process.env.OPFUSE_BENCH_PYTHON ?? "python3",
      cpu: {},
    },
  );
  const command = ["npm run bench:gpu --", ...process.argv.slice(2)].join(" ");
  if (probe.backend.software)
    console.log("**Software adapter: these figures say little about a real GPU.**\n");
  console.log(renderTables({ ...report, command }, [], RATIOS));
  if (flags.json) writeFileSync(flags.json, `${JSON.stringify({ ...report, command })}\n`);
  if (contenders.includes(OURS) && report.rows.some(({ cells }) => !cells[OURS] || "failure" in cells[OURS]))
    throw new Error("opfuse failed a workload. The notes above say how.");
}

await main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
