// What tests import. By default that is the sources, so an edit needs no rebuild. With `--mode built` it is what the
// build made of them, which Node loads itself and runs faster.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const within = (folder: string) =>
  existsSync(join(ROOT, folder)) ? readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`) : [];

/** Tests that replace modules take Vitest's own loader. Under Node's, their mocks would silently do nothing. */
const MOCKING = within("packages")
  .flatMap((folder) => within(`${folder}/test`))
  .filter((file) => file.endsWith(".test.ts"))
  .filter((file) => /\bvi\.(mock|doMock|resetModules)\(/.test(readFileSync(join(ROOT, file), "utf8")));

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
