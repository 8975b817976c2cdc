// Writes each public entry point's declarations to api/, or with --check fails if they differ from what is there.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { build } from "rolldown";
import { dts } from "rolldown-plugin-dts";
import { published, ROOT } from "./workspace.js";

/** All that an entry point reaches, exported or not. Comments go, so that only a declaration can change it. */
async function declarationsOf(input: string): Promise<string> {
  const { output } = await build({
    input,
    // Other packages have reports of their own, but their /internal entries have none.
    external: /^(?!@opfuse\/.*\/internal$)[@\w]/,
    plugins: [dts({ dtsInput: true, tsconfig: false })],
    write: false,
  });
  const code = output[0].code
    .replace(/^ *(?:\/\/.*|\/\*[\s\S]*?\*\/)\n/gm, "")
    // The bundler numbers a name that it reaches by two routes, as in DType$1.
    .replace(/(?<=\w)\$\d+\b/g, "")
    .replace(/\b(\w+)(?:, \1)? as \1\b/g, "$1");
  const oneNameALine = (_: string, names: string): string =>
    `export {\n  ${names.replaceAll(", ", ",\n  ")}\n}`;
  return `${code.replace(/^export \{ (.*) \}/gm, oneNameALine).trim()}\n`;
}

const reports = new Map<string, string>();
for (const { dir, manifest } of published.values()) {
  for (const [subpath, { types }] of Object.entries(manifest.exports)) {
    const name = posix.join(manifest.name, subpath).replace("@opfuse/", "").replaceAll("/", "-");
    if (!subpath.startsWith("./internal"))
      reports.set(`${name}.api.txt`, await declarationsOf(join(dir, types)));
  }
}

const folder = join(ROOT, "api");
mkdirSync(folder, { recursive: true });
const recorded = new Map(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file), "utf8")]));
const changed = [...new Set([...recorded.keys(), ...reports.keys()])].filter(
  (file) => recorded.get(file) !== reports.get(file),
);

if (changed.length === 0) {
  console.log(`The public API matches its ${reports.size} reports.`);
} else if (process.argv.includes("--check")) {
  console.error(`The public API differs from api/: ${changed.join(", ")}.`);
  console.error("Run `npm run api`, check that `git diff api` breaks no user, and commit it.");
  process.exitCode = 1;
} else {
  for (const file of recorded.keys()) rmSync(join(folder, file));
  for (const [file, report] of reports) writeFileSync(join(folder, file), report);
  console.log(`Updated ${changed.join(", ")}.`);
}
