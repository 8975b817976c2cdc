// The docs, against the built packages. support/examples.ts says how their examples are run.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { blocksOf, complaintsAbout, PAGES, PAGES_WITH_EXAMPLES, ROOT, read } from "./support/examples.js";

/** A user's project. As after the README's install, `opfuse` is the only package that it can import. */
const project = mkdtempSync(join(tmpdir(), "opfuse-docs-"));
afterAll(() => rmSync(project, { recursive: true }));
mkdirSync(join(project, "node_modules"));
symlinkSync(join(ROOT, "packages/opfuse"), join(project, "node_modules/opfuse"));

test.each(PAGES_WITH_EXAMPLES)("the examples of %s compile, run and give the results shown", (page) => {
  expect(complaintsAbout(read(page), project)).toBe("");
});

// A newer Node would run it.
test("no example declares with `using`, which Node 20 cannot parse", () => {
  const declares = ({ code }) => /\busing \w+ =/.test(code);
  expect(PAGES.filter((page) => blocksOf(read(page)).some(declares))).toEqual([]);
});

test.each(PAGES)("the excerpts of %s are current, and its links lead somewhere", (page) => {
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

test.each([
  ["[1, 2]; // => [1, 3]", "AssertionError"],
  ["[1.001]; // ≈ [1]", "AssertionError"],
  ["1; // throws SHAPE", "Missing expected rejection"],
  ['const n: number = "1";', "TS2322"],
  ['import { add } from "@opfuse/ops";', "TS2307"],
])("a page that says %s fails", (code, complaint) => {
  expect(complaintsAbout(`\`\`\`ts\n${code}\n\`\`\``, project)).toContain(complaint);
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
