import { readdirSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const PACKAGES = fileURLToPath(new URL("../..", import.meta.url));

const APPS = join(PACKAGES, "../apps");

const BELOW_BACKENDS = ["core", "ops", "codegen"];
const MAY_IMPORT = {
  core: [],
  io: ["core"],
  temporal: ["core"],
  ops: ["core"],
  grad: ["core", "ops"],
  formula: ["core", "ops", "grad"],
  query: ["core", "ops", "formula", "io"],
  executor: ["core", "ops"],
  codegen: ["core", "ops"],
  conformance: ["core", "ops", "grad", "executor", "backend-reference"],
};

function importsOf(name, parent = PACKAGES) {
  const root = join(parent, name, "src");
  return readdirSync(root, { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) => {
      const specifiers = readFileSync(join(root, file), "utf8").matchAll(/(?:from|import)\s*\(?"([^"]+)"/g);
      return [...specifiers].map(([, specifier]) => ({
        file,
        specifier,
        target: resolve(root, file, "..", specifier),
      }));
    });
}

function siblingOf({ specifier, target }) {
  if (specifier.startsWith(".")) return relative(PACKAGES, target).split(/[\\/]/)[0];
  return /^(?:@opfuse\/|(?=opfuse\b))([\w-]+)/.exec(specifier)?.[1];
}

test.each(readdirSync(PACKAGES).filter((name) => name !== "opfuse"))(
  "%s imports only from the layers below it",
  (name) => {
    const allowed = name.startsWith("backend-") ? BELOW_BACKENDS : MAY_IMPORT[name];
    const imports = importsOf(name);
    expect(imports.length).toBeGreaterThan(0);
    expect(imports.filter((each) => ![undefined, name, ...allowed].includes(siblingOf(each)))).toEqual([]);
  },
);

/** The files that lead back to themselves. */
function inCircles(imports) {
  const targetsOf = (from) =>
    imports
      .filter(({ file, specifier }) => file === from && specifier.startsWith("."))
      .map(({ specifier }) => join(from, "..", specifier).replace(/\.js$/, ".ts"));
  const targets = new Map(
    [...new Set(imports.map(({ file }) => file))].map((file) => [file, targetsOf(file)]),
  );
  return [...targets.keys()].filter((file) => {
    const reached = new Set(targets.get(file));
    for (const each of reached) for (const next of targets.get(each) ?? []) reached.add(next);
    return reached.has(file);
  });
}

test.each([PACKAGES, APPS].flatMap((parent) => readdirSync(parent).map((name) => [name, parent])))(
  "%s has no circle of imports, even of types",
  (name, parent) => expect(inCircles(importsOf(name, parent))).toEqual([]),
);

test("a circle is found through folders, and what only leads to it is no part of it", () => {
  const imports = [
    { file: "index.ts", specifier: "./a.js" },
    { file: "a.ts", specifier: "./deep/b.js" },
    { file: join("deep", "b.ts"), specifier: "../a.js" },
  ];
  expect(inCircles(imports)).toEqual(["a.ts", join("deep", "b.ts")]);
});

test("only the conformance suite's internal entry loads fast-check", () => {
  const reaching = importsOf("conformance").filter(({ specifier }) =>
    /fast-check|random\/|\.\/internal/.test(specifier),
  );
  expect(new Set(reaching.map(({ file }) => file.split(/[\\/]/)[0]))).toEqual(
    new Set(["internal.ts", "random"]),
  );
});
