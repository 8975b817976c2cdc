// Each name in the release's API reports must still be exported, and each value must fit its released type.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { published, ROOT } from "../../apps/release/src/workspace.js";
import { checkOutRelease, lacksRelease } from "./release.js";

const entryOf = (name) => (name.startsWith("opfuse") ? name.replace("-", "/") : `@opfuse/${name}`);

/** Classes are nominal, so a released signature must name today's, whose public members are then checked apart. */
function comparable(report) {
  const classes = [...report.matchAll(/^declare class (\w+)/gm)].map(([, name]) => name);
  const released = report
    .replace(/^declare class (\w+)/gm, "export declare class Released$1")
    // TypeScript cannot relate two such results, even where they are written alike.
    .replaceAll("NoInfer<T>", "unknown")
    .replace(/^ {2}(#private|constructor\(.*(Source|Residence)\));\n/gm, "");
  const imported = classes.filter((name) => !new RegExp(`^import .*\\b${name}\\b`, "m").test(report));
  return { classes, declarations: `import { ${imported} } from "@opfuse/core";\n${released}` };
}

/** TypeScript cannot compare conditional types while they are generic. */
const TYPE_ARGUMENTS = { defineOp: '<["x", "y"], "float">' };

function checkOf(name, report, classes) {
  const exported = [...report.matchAll(/^export \{\n(.*?)^\}/gms)].flatMap(([, list]) => list.split(","));
  const today = exported.map((item) => item.trim().replace(/\w+ as /, ""));
  const values = today.filter(
    (item) => !item.startsWith("type ") && !new RegExp(`^(type|interface) ${item}\\b`, "m").test(report),
  );
  return [
    `import { ${today} } from "${entryOf(name)}";`,
    `import * as released from "./${name}.released.js";`,
    `import type * as core from "@opfuse/core";`,
    ...values
      .map((value) => value + (TYPE_ARGUMENTS[value] ?? ""))
      .map((value) => `(${value}) satisfies typeof released.${value};`),
    ...classes.map((each) => `({}) as core.${each} satisfies released.Released${each};`),
  ].join("\n");
}

/** What TypeScript finds wrong, once `edit` has changed each report. */
function breaksOf(edit = (report) => report) {
  const folder = checkOutRelease("api");
  for (const [name, { dir }] of published) {
    mkdirSync(dirname(join(folder, "node_modules", name)), { recursive: true });
    symlinkSync(dir, join(folder, "node_modules", name));
  }
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  const checks = readdirSync(join(folder, "api")).map((file) => {
    const [name, report] = [file.split(".")[0], edit(readFileSync(join(folder, "api", file), "utf8"))];
    const { classes, declarations } = comparable(report);
    writeFileSync(join(folder, `${name}.released.d.ts`), declarations);
    writeFileSync(join(folder, `${name}.ts`), checkOf(name, report, classes));
    return `${name}.ts`;
  });
  const flags = "--noEmit --strict --skipLibCheck --target esnext --module nodenext".split(" ");
  const tsc = spawnSync(join(ROOT, "node_modules/.bin/tsc"), [...checks, ...flags], { cwd: folder });
  return `${tsc.stdout}${tsc.stderr}`;
}

test.skipIf(lacksRelease)("nothing in the released API is gone or narrowed", () => {
  expect(breaksOf()).toBe("");
});

test.skipIf(lacksRelease)("the check sees a lost name, a lost method and a narrowed parameter", () => {
  const breaks = breaksOf((report) =>
    report
      .replace("  encodeTensors,", "  encodeTensors,\n  type Lost,")
      .replace("  item(): Item<D>;", "  lost(): void;")
      .replace("function writeTensors(path: string", "function writeTensors(path: string | URL"),
  );
  for (const cause of ["'Lost'", "'lost'", "'URL'"]) expect(breaks).toContain(cause);
});
