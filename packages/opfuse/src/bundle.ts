// Loads the command from the few files that scripts/bundle.mjs makes of its hundreds of modules, with the bytecode that
// the build kept for them. Node 20 takes bytecode only through `vm`, and only for CommonJS.
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";

const require = createRequire(import.meta.url);
const { existsSync, readFileSync, writeFileSync } = require("node:fs") as typeof import("node:fs");

export const BUNDLE_FOLDER = fileURLToPath(new URL("bundle/", import.meta.url));

/** Bytecode is for one build of Node. Any other compiles the source. */
const bytecodeOf = (path: string): string =>
  `${path}.${process.version}-${process.platform}-${process.arch}.bin`;

export class Bundle {
  readonly #chunks = new Map<string, { script: Script; exports: object }>();

  load(): typeof import("./command.js") {
    return this.#require("./command.cjs") as typeof import("./command.js");
  }

  /** It covers the functions that have run so far. */
  saveBytecode(): void {
    for (const [path, { script }] of this.#chunks) writeFileSync(bytecodeOf(path), script.createCachedData());
  }

  readonly #require = (name: string): unknown => {
    if (!name.startsWith("./")) return require(name);
    const filename = BUNDLE_FOLDER + name.slice(2);
    const loaded = this.#chunks.get(filename);
    if (loaded) return loaded.exports;

    const script = new Script(
      `(function (exports, require, __filename) {${readFileSync(filename, "utf8")}\n})`,
      {
        filename,
        cachedData: existsSync(bytecodeOf(filename)) ? readFileSync(bytecodeOf(filename)) : undefined,
      },
    );
    const exports = {};
    this.#chunks.set(filename, { script, exports });
    script.runInThisContext()(exports, this.#require, filename);
    return exports;
  };
}
