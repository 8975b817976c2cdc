import { createRequire } from "node:module";
import { main } from "@opfuse/cli/internal";
import { BACKEND_NAMES } from "./backends.js";
import { createExecutor } from "./executor.js";

const { version } = createRequire(import.meta.url)("../package.json") as { version: string };
const { argv, stdout, stderr } = process;

// A reader that stops early, such as head, is no failure.
stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

process.exitCode = await main(argv.slice(2), {
  version,
  backendNames: BACKEND_NAMES,
  createExecutor,
  stdout,
  stderr,
});
