// Lets bundlers drop the ops that an app does not use. To a bundler `const tanh = defineOp({ ...base })` may have side
// effects, in the call and in its arguments, so each top-level initializer in a built folder becomes one pure call.
// It runs after tsc: node mark-pure.mjs FOLDER
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "acorn";

const MARK = "/* @__PURE__ */";

/** Functions and classes would lose the names that they take from their variables. */
const needsMark = ({ type }) => !/Literal|Identifier|Function|Class/.test(type);

function marked(code) {
  const initializers = parse(code, { ecmaVersion: "latest", sourceType: "module" })
    .body.flatMap((statement) => (statement.declaration ?? statement).declarations ?? [])
    .map(({ init }) => init)
    .filter((init) => init && needsMark(init) && !code.endsWith(`${MARK} `, init.start));
  return initializers.reduceRight(
    (text, { start, end }) =>
      `${text.slice(0, start)}${MARK} (() => (${text.slice(start, end)}))()${text.slice(end)}`,
    code,
  );
}

const folder = process.argv[2];
for (const file of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".js"))) {
  const path = join(folder, file);
  writeFileSync(path, marked(readFileSync(path, "utf8")));
}
