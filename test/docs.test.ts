// Type-checks and runs the ```ts blocks of README.md and of the pages below, against the built packages.
//
// A page's blocks run in order as one module, in an empty folder. A block sees the names that earlier ones declared,
// and may declare them again. Imports are shared by the whole page.
//
// An expression statement on one line can show its result, which is then checked:
//   expression; // => value       deeply equal to `value`, which is TypeScript
//   expression; // ≈ value        the same, but numbers may be off by 1 part in 10,000
//   expression; // throws CODE    fails with an OpfuseError of that code
//
// A block opts out by its info string. ```ts from=PATH must be an excerpt of that file, indentation aside.
// With any other word after ts, such as ```ts skip, the block is ignored.
import { execFileSync, spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, describe, expect, test } from "vitest";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const GUIDES = [
  "api",
  "semantics",
  "configuration",
  "formulas",
  "recipes",
  "writing-an-op",
  "writing-a-backend",
];
const PAGES = ["README.md", ...GUIDES.map((name) => `docs/${name}.md`)];

const read = (path) => readFileSync(join(ROOT, path), "utf8");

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

function blocksOf(markdown) {
  return Array.from(markdown.matchAll(/^```ts\b *(.*)\n([\s\S]*?)^```$/gm), ([, info, code]) => ({
    info,
    code,
  }));
}

function programFor(markdown) {
  const imports = new Set();
  const bodies = blocksOf(markdown)
    .filter(({ info }) => info === "")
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

/** A user's project, with opfuse installed. */
const project = mkdtempSync(join(tmpdir(), "opfuse-docs-"));
afterAll(() => rmSync(project, { recursive: true }));
const INSTALLED = {
  opfuse: "packages/opfuse",
  "@opfuse/conformance": "packages/conformance",
  "@opfuse/examples": "examples",
  "@types": "node_modules/@types",
};
mkdirSync(join(project, "node_modules/@opfuse"), { recursive: true });
for (const [name, path] of Object.entries(INSTALLED))
  symlinkSync(join(ROOT, path), join(project, "node_modules", name));

/** What the compiler or the program complained of; empty if all is well. */
function complaintsAbout(markdown) {
  const cwd = mkdtempSync(join(project, "page-"));
  writeFileSync(join(cwd, "page.mts"), programFor(markdown));
  const flags = "--strict --skipLibCheck --target es2022 --module nodenext --types node".split(" ");
  const commands = [
    [join(ROOT, "node_modules/.bin/tsc"), [...flags, "page.mts"]],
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

describe.each(PAGES)("%s", (page) => {
  test("its examples compile, run and give the results shown", () => {
    expect(blocksOf(read(page)).map(({ info }) => info)).toContain("");
    expect(complaintsAbout(read(page))).toBe("");
  });

  test("its excerpts are current, and its links lead somewhere", () => {
    const unindented = (text) => text.replace(/^ +/gm, "");
    for (const { info, code } of blocksOf(read(page)).filter(({ info }) => info.startsWith("from="))) {
      expect(unindented(read(info.slice("from=".length)))).toContain(unindented(code));
    }
    const links =
      read(page)
        .replace(/^```[\s\S]*?^```$/gm, "")
        .match(/(?<=\]\()(?!\w+:)[^)#]+/g) ?? [];
    expect(links.filter((link) => !existsSync(join(ROOT, dirname(page), link)))).toEqual([]);
  });
});

test.each([
  ["[1, 2]; // => [1, 3]", "AssertionError"],
  ["[1.001]; // ≈ [1]", "AssertionError"],
  ["1; // throws SHAPE", "Missing expected rejection"],
  ['const n: number = "1";', "TS2322"],
])("a page that says %s fails", (code, complaint) => {
  expect(complaintsAbout(`\`\`\`ts\n${code}\n\`\`\``)).toContain(complaint);
});

test("docs/ops.md is what its script prints, and has every op", async () => {
  const printed = execFileSync(process.execPath, ["scripts/op-reference.mjs"], {
    cwd: ROOT,
    encoding: "utf8",
  });
  expect(read("docs/ops.md")).toBe(printed);
  const { builtins } = await import("../packages/opfuse/dist/index.js");
  expect(printed.match(/(?<=^\| `)\w+/gm).sort()).toEqual(builtins.list().map(({ name }) => name));
});
