// The built command as workers and clients of a Temporal server, and prices for them to work on.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { afterAll, vi } from "vitest";
import { useTemporal } from "../../../test/support/temporal.js";

const COMMAND = fileURLToPath(new URL("../bin/opfuse.js", import.meta.url));

export const FALLS = "x / cummax(x, 0).values - 1";

export function fallsOf(prices) {
  let peak = -Infinity;
  return prices.map((price) => {
    peak = Math.max(peak, price);
    return price / peak - 1;
  });
}

export function useCluster() {
  const temporal = useTemporal();
  const outer = realpathSync(mkdtempSync(join(tmpdir(), "opfuse-cluster-")));
  const root = join(outer, "root");
  mkdirSync(root);
  const children = [];
  afterAll(() => {
    for (const child of children) child.kill("SIGKILL");
    rmSync(outer, { recursive: true, maxRetries: 5 });
  });

  function start(...args) {
    const withServer = args.includes("--temporal") ? args : [...args, "--temporal", temporal.address];
    children.push(spawn(process.execPath, [COMMAND, ...withServer], { cwd: root }));
    return children.at(-1);
  }
  const jobFolders = () => readdirSync(root).filter((name) => name.startsWith(".opfuse"));

  return {
    temporal,
    root,
    jobFolders,
    async startWorker() {
      const worker = start("worker");
      const [said] = await once(worker.stderr, "data");
      if (!String(said).startsWith("Taking tasks")) throw new Error(String(said));
      return worker;
    },
    /** Resolves to the status and the JSON. The process is at `.child`. */
    run(...args) {
      const child = start("run", ...args, "--json");
      const ended = Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
      const result = ended.then(([[status, signal], stdout, stderr]) => ({
        status: status ?? signal,
        stderr,
        ...JSON.parse(stdout || "{}"),
      }));
      return Object.assign(result, { child });
    },
    untilSomeTasksAreDone() {
      const summaries = ([folder]) => (folder ? readdirSync(join(root, folder)) : []).length;
      return vi.waitUntil(() => summaries(jobFolders()) > 5, { timeout: 100_000, interval: 5 });
    },
    /** One series, as `name/1.csv` and so on, of 1 to 5 rows each. */
    writePrices(name, files) {
      mkdirSync(join(root, name));
      const prices = [];
      for (let file = 1; file <= files; file++) {
        const rows = Array.from({ length: 1 + (file % 5) }, (_, row) => {
          const time = prices.length + row;
          return 1000 + time / 8 + Math.round(300 * Math.sin(time / 37) + 90 * Math.sin(time));
        });
        writeFileSync(join(root, name, `${file}.csv`), `price\n${rows.join("\n")}\n`);
        prices.push(...rows);
      }
      return prices;
    },
  };
}
