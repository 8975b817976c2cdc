// Bundles the command, runs it on a small table, and keeps the bytecode that this took. It runs after tsc.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "rolldown";
import { BUNDLE_FOLDER, Bundle } from "../dist/bundle.js";

const { output } = await build({
  input: "dist/command.js",
  platform: "node",
  // koffi is native. The others are for runs that launch.ts keeps from the bundle.
  external: ["koffi", "import-meta-resolve", /^@opfuse\/(backend-gpu|backend-npu|conformance|temporal)\b/],
  output: {
    dir: BUNDLE_FOLDER,
    cleanDir: true,
    format: "cjs",
    entryFileNames: "[name].cjs",
    chunkFileNames: "[name]-[hash].cjs",
    dynamicImportInCjs: false,
    comments: false,
  },
});

const libraries = new Map(
  output
    .flatMap(({ moduleIds }) => moduleIds)
    .map((id) => /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(id.replaceAll("\\", "/")))
    .filter(Boolean)
    .map(([folder, name]) => [name, folder]),
);
const licenses = [...libraries].sort().map(([name, folder]) => {
  const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8"));
  const { license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return [`# ${name} (${license})`, ...texts].join("\n\n");
});
// With a file named LICENSE-anything here, pnpm would not pack our own.
writeFileSync(join(BUNDLE_FOLDER, "NOTICES.md"), licenses.join("\n\n"));

const folder = mkdtempSync(join(tmpdir(), "opfuse-bundle-"));
try {
  const table = join(folder, "prices.csv");
  writeFileSync(
    table,
    "Date,Ticker,Close\n2024-03-05,A,1.5\n2024-03-05,B,2\n2024-03-04,A,3\n2024-03-04,B,4\n",
  );
  delete process.env.OPFUSE_BACKEND;
  const bundle = new Bundle();
  const formula =
    "[amin(Close / cummax(Close, 0, { by: Ticker }).values - 1, 0), amax(exp(x) * 2 + mean(x, 0))]";
  const host = { version: "", stdout: { write() {} }, stderr: process.stderr };
  process.exitCode = await bundle.load().command(["run", formula, table, "--sort-by", "Date"], host);
  bundle.saveBytecode();
} finally {
  rmSync(folder, { recursive: true });
}
