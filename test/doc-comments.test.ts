// Asks the compiler what an editor would show for each public function, and each method of a public class or interface.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { API, SignatureKind, SymbolFlags } from "typescript/sync";
import { afterAll, expect, test } from "vitest";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** An entry has a source for each platform that it tells apart. */
const sourcesOf = (conditions) =>
  Object.entries(conditions).flatMap(([name, target]) =>
    name === "opfuse-source" ? target : typeof target === "object" ? sourcesOf(target) : [],
  );

const entries = readdirSync(join(ROOT, "packages")).flatMap((name) => {
  const { exports } = JSON.parse(readFileSync(join(ROOT, "packages", name, "package.json"), "utf8"));
  return Object.entries(exports)
    .filter(([subpath]) => !subpath.startsWith("./internal"))
    .flatMap(([, conditions]) => sourcesOf(conditions).map((source) => join("packages", name, source)));
});

const api = new API({ cwd: ROOT });
afterAll(() => api.close());
const [{ checker, program }] = api
  .createSnapshot({ openProjects: [join(ROOT, "tsconfig.json")] })
  .getProjects();

function functionsOf(exported) {
  const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  const isCallable = () =>
    checker.getSignaturesOfType(checker.getTypeOfSymbol(symbol), SignatureKind.Call).length > 0;
  if (!(symbol.flags & (SymbolFlags.Class | SymbolFlags.Interface)))
    return isCallable() ? [[exported.name, symbol]] : [];
  return [...symbol.getMembers().values()]
    .filter(({ flags }) => flags & SymbolFlags.Method)
    .map((method) => [`${exported.name}.${method.name}`, method]);
}

test.each(entries)("every function of %s has a doc comment", (entry) => {
  const module = checker.getSymbolAtLocation(program.getSourceFile(join(ROOT, entry)));
  const functions = checker.getExportsOfModule(module).flatMap(functionsOf);
  expect(functions.length).toBeGreaterThan(0);
  const bare = functions.filter(([, symbol]) => symbol.getDocumentationComment(checker).trim() === "");
  expect(bare.map(([name]) => name).join(", ")).toBe("");
});
