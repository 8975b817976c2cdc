import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { published, ROOT, withDependencies } from "../../apps/release/src/workspace.js";
import { complaintsAbout, PAGES_WITH_EXAMPLES, read } from "../support/examples.js";
import { emptyProject, testAsAUser } from "./project.js";

test("the root's package.json stands in for the umbrella's", () => {
  const root = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  for (const field of ["dependencies", "optionalDependencies"]) {
    const ranges = withDependencies("opfuse").flatMap(({ manifest }) =>
      Object.entries(manifest[field] ?? {}),
    );
    const outside = ranges.filter(([name]) => !published.has(name));
    expect(new Set(Object.entries(root[field] ?? {}).map(String)), field).toEqual(
      new Set(outside.map(String)),
    );
  }
  expect(Object.keys(root.exports)).toEqual(Object.keys(published.get("opfuse").manifest.exports));
});

describe("the last commit, installed from a git URL", () => {
  const project = emptyProject();
  beforeAll(() => project.install([`opfuse@git+${pathToFileURL(resolve(ROOT))}`]));

  testAsAUser(project);

  test.each(PAGES_WITH_EXAMPLES)("the examples of %s run as written", (page) => {
    expect(complaintsAbout(read(page), project.folder)).toBe("");
  });
});
