// The release that later ones must not break, taken from this clone's history.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ROOT } from "../../apps/release/src/workspace.js";

export const RELEASE = "71c33e1";

export const lacksRelease = spawnSync("git", ["cat-file", "-e", RELEASE], { cwd: ROOT }).status !== 0;
if (lacksRelease) process.stderr.write(`Skipped the checks against ${RELEASE}. Run: git fetch --unshallow\n`);

/** A folder with these paths of the release, which lasts for one test. */
export function checkOutRelease(...paths) {
  const folder = mkdtempSync(join(tmpdir(), "opfuse-release-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const input = execFileSync("git", ["archive", RELEASE, ...paths], { cwd: ROOT, maxBuffer: 2 ** 28 });
  execFileSync("tar", ["-x", "-C", folder], { input });
  return folder;
}
