// Type-checks and runs the ```ts blocks of a page, in a project that has opfuse installed.
//
// A page's blocks run in order as one module, in an empty folder. A block sees the names that earlier ones declared,
// and may declare them again. Imports are shared by the whole page. Only types are removed, so Node must know the syntax.
//
// An expression statement on one line can show its result, which is then checked:
//   expression; // => value       deeply equal to `value`, which is TypeScript
//   expression; // ≈ value        the same, but numbers may be off by 1 part in 10,000
//   expression; // throws CODE    fails with an OpfuseError of that code
//
// ```ts from=PATH must be an excerpt of that file, indentation aside, and runs only if it begins with its imports.
// With any other word after ts, such as ```ts no-run, the block is ignored.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const read = (path) => readFileSync(join(ROOT, path), "utf8");

export const PAGES = [
  "README.md",
  "packages/opfuse/README.md",
  ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

const PRELUDE = `
import $assert from "node:assert/strict";
function $snap(found: unknown, shown: unknown): unknown {
  if (Array.isArray(found) && Array.isArray(shown)) return found.map((item, at) => $snap(item, shown[at]));
  return typeof found === "number" && Math.abs(found / Number(shown) - 1) <= 1e-4 ? shown : found;
}`;

const CHECKS = {
  "=>": (expression, value) => `$assert.deepEqual<unknown>(${expression}, ${value});`,
  "≈": (expression, value) => `$assert.deepEqual($snap(${expression}, ${value}), ${value});`,
  throws: (expression, code) => `await $assert.rejects(async () => ${expression}, { code: "${code}" });`,
};

export function blocksOf(markdown) {
  return Array.from(markdown.matchAll(/^```ts\b *(.*)\n([\s\S]*?)^```$/gm), ([, info, code]) => ({
    info,
    code,
  }));
}

const runs = ({ info, code }) => info === "" || (info.startsWith("from=") && code.startsWith("import "));

export const PAGES_WITH_EXAMPLES = PAGES.filter((page) => blocksOf(read(page)).some(runs));

function programFor(markdown) {
  const imports = new Set();
  const bodies = blocksOf(markdown)
    .filter(runs)
    .map(({ code }) =>
      code
        .replace(/^import \{([^}]*)\} from (".*");/gm, (_, names, from) => {
          for (const name of names.match(/\w[\w ]*\w|\w/g)) imports.add(`import { ${name} } from ${from};`);
          return "";
        })
        .replace(/^import .*;/gm, (statement) => {
          imports.add(statement);
          return "";
        })
        .replace(/^export /gm, "")
        .replace(/^(.+); +\/\/ (=>|≈|throws) (.+)$/gm, (_, expression, kind, shown) =>
          CHECKS[kind](expression, shown),
        ),
    );
  const unread = bodies.join("").match(/.*\/\/ (=>|≈|throws).*/);
  if (unread) throw new Error(`This result would not be checked: ${unread[0]}`);
  return [PRELUDE, ...imports, ...bodies.map((body) => `{\n${body}`), "}".repeat(bodies.length)].join("\n");
}

/** What the compiler or the program complained of; empty if all is well. */
export function complaintsAbout(markdown, project) {
  const cwd = mkdtempSync(join(project, "page-"));
  writeFileSync(join(cwd, "page.mts"), programFor(markdown));
  const flags = "--strict --skipLibCheck --target esnext --module nodenext --types node".split(" ");
  const commands = [
    [
      join(ROOT, "node_modules/.bin/tsc"),
      [...flags, "--typeRoots", join(ROOT, "node_modules/@types"), "page.mts"],
    ],
    [process.execPath, ["page.mjs"]],
  ];
  for (const [program, args] of commands) {
    const env = { ...process.env, OPFUSE_BACKEND: "" };
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd,
      env,
      encoding: "utf8",
      timeout: 100_000,
    });
    if (status !== 0) return `${program} ended with ${status}:\n${stdout}${stderr}`;
  }
  return "";
}
