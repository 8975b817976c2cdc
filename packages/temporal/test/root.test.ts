import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Root } from "../src/root.js";

const outer = realpathSync(mkdtempSync(join(tmpdir(), "opfuse-root-")));
afterAll(() => rmSync(outer, { recursive: true }));
const inner = join(outer, "data");
mkdirSync(join(inner, "days"), { recursive: true });
mkdirSync(join(outer, "data-private"));
for (const file of ["secret.csv", "data/days/1.csv"]) writeFileSync(join(outer, file), "1\n");
symlinkSync(join(outer, "secret.csv"), join(inner, "to-file.csv"));
symlinkSync(outer, join(inner, "to-folder"));
symlinkSync(join(inner, "days"), join(inner, "latest"));
symlinkSync(inner, join(outer, "mount"));
const root = await Root.open(join(outer, "mount"));

test.each([
  ["days/1.csv", "days/1.csv"],
  ["latest/1.csv", "days/1.csv"],
  ["latest/new.npy", "days/new.npy"],
  ["..dots.csv", "..dots.csv"],
  [join(outer, "mount/days/1.csv"), "days/1.csv"],
])("%s is inside the root", async (path, real) => {
  expect(await root.confine(path)).toBe(join(inner, real));
});

test.each([
  "../secret.csv",
  "../missing.csv",
  "../data-private/1.csv",
  "days/../../secret.csv",
  "to-file.csv",
  "to-folder/secret.csv",
  "to-folder/new/out.npy",
  join(outer, "secret.csv"),
])("%s is refused", async (path) => {
  await expect(root.confine(path)).rejects.toMatchObject({
    code: "CONFIG",
    message: expect.stringContaining("outside"),
  });
});

test.each(["secret.csv", "missing"])("%s cannot be a root", async (name) => {
  await expect(Root.open(join(outer, name))).rejects.toMatchObject({ code: "CONFIG" });
});
