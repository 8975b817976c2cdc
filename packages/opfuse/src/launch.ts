// Starts the command: from its bundle, which is several times as quick, or else from the packages.
import { createRequire } from "node:module";
import { Bundle } from "./bundle.js";

const require = createRequire(import.meta.url);
const { version } = require("../package.json") as { version: string };
// An import of node:fs would load its streams too.
const { existsSync } = require("node:fs") as typeof import("node:fs");
const { argv, env, stdout, stderr } = process;
const args = argv.slice(2);

// The bundle has a copy of core of its own, so it cannot work with a package that it does not hold: an accelerator's,
// the conformance suite, Temporal's, or an outside backend, which only a file of settings can name.
const mayNeedPackages =
  "Deno" in globalThis ||
  "Bun" in globalThis ||
  /\b(gpu|npu|doctor|temporal)\b/.test(`${env.OPFUSE_BACKEND} ${args.join(" ")}`) ||
  existsSync("opfuse.config.json");
const { command } = mayNeedPackages ? await import("./command.js") : new Bundle().load();

// A reader that stops early, such as head, is no failure.
stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

process.exitCode = await command(args, { version, stdout, stderr });
