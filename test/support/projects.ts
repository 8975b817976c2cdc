// What tests import. By default that is the sources, so an edit needs no rebuild. With `--mode built` it is what the
// build made of them, which Node loads itself and runs faster.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";

/** These replace modules, which takes Vitest's own loader. */
const MOCKING = [
  "packages/backend-cpu/test/{bricks,cores,find-compilers,skew,streaming-stores}.test.ts",
  "packages/backend-gpu/test/{peers,systems}.test.ts",
  "packages/opfuse/test/two-copies.test.ts",
];

const builtForSource = {
  name: "built-for-source",
  enforce: "pre",
  resolveId(id, importer) {
    const path = id.startsWith(".") && importer ? resolve(dirname(importer), id) : "";
    const built = path.replace(/([\\/])src([\\/].*)\.[jt]s$/, "$1dist$2.js");
    return built !== path && existsSync(built) ? built : undefined;
  },
};

/** `test` has the settings of every project. */
export function projectsFor(mode: string, test, mocking = MOCKING) {
  const sources = { ssr: { resolve: { conditions: ["opfuse-source", "node"] } } };
  if (mode !== "built") return [{ ...sources, test: { ...test, name: "sources" } }];
  const server = { deps: { external: [/[\\/]dist[\\/]/] } };
  return [
    {
      plugins: [builtForSource],
      test: { ...test, name: "built", exclude: [...test.exclude, ...mocking], server },
    },
    { ...sources, test: { ...test, name: "sources", include: mocking } },
  ];
}
