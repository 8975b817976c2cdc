// The GPU workloads, beside a copy kernel, the unfused plan and jax-js, all on one adapter.
import { parseArgs } from "node:util";
import { messageOf } from "@opfuse/core/internal";
import { createExecutor } from "opfuse";
import { CONTENDERS, type Contender, nodeCommand, type Role, type Settings } from "../contenders.js";
import { SIX } from "../modes.js";
import { figureOf, formatNumber } from "../report.js";
import { runSections } from "../run.js";
import { type Ratio, renderTables } from "../tables.js";
import { VARIANTS, WORKLOADS } from "../workloads.js";

const OURS = "gpu:webgpu";

function contender(name: string, role: Role, driver: string, options: object = {}): Contender {
  return { name, role, command: () => nodeCommand(driver, options) };
}

const GPU_CONTENDERS: readonly Contender[] = [
  contender(OURS, "ours", "opfuse", { config: { backend: OURS } }),
  contender("unfused", "ours", "opfuse", { config: { backend: OURS, fuse: false } }),
  {
    name: "jax-js",
    role: "JS library",
    command(settings: Settings) {
      // Its CPU contender installs the package.
      CONTENDERS.find(({ name }) => name === "jax-js")?.command(settings);
      return nodeCommand("jax-js-webgpu", {});
    },
  },
  contender("copy", "floor", "gpu-copy"),
];

const RATIOS = (["JS library", "floor"] as const).map((role): Ratio => [OURS, role]);

function listOf<Name extends string>(
  flag: string,
  given: string,
  known: Readonly<Record<Name, unknown>>,
): Name[] {
  const unknown = given.split(",").find((name) => !Object.hasOwn(known, name));
  if (unknown === undefined) return given.split(",") as Name[];
  throw new Error(`--${flag}: ${JSON.stringify(unknown)} is unknown. Use ${Object.keys(known).join(", ")}.`);
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      variants: { type: "string", default: "headline" },
      workloads: { type: "string", default: SIX.join() },
    },
  });
  const section = {
    mode: "resident" as const,
    variants: listOf("variants", values.variants, VARIANTS),
    workloads: listOf("workloads", values.workloads, WORKLOADS),
    contenders: GPU_CONTENDERS.map(({ name }) => name),
  };
  const probe = await createExecutor({ backend: OURS });
  await probe.dispose();

  const report = await runSections([section], GPU_CONTENDERS, { threads: 1, python: "", cpu: {} });
  if (probe.backend.software)
    console.log("**Software adapter: these figures say little about a real GPU.**\n");
  const command = ["npm run bench:gpu --", ...process.argv.slice(2)].join(" ");
  console.log(renderTables({ ...report, command }, [], RATIOS));
  const gains = report.rows.map(
    (row) =>
      `${row.variant} ${row.workload} ${formatNumber(figureOf(row, "unfused") / figureOf(row, OURS))}×`,
  );
  console.log(`- Fused against unfused: ${gains.join(", ")}`);
  if (report.rows.some(({ cells }) => !cells[OURS] || "failure" in cells[OURS]))
    throw new Error("opfuse failed a workload. The notes above say how.");
}

await main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
