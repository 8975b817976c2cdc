import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";

export const COMPILER = process.env.CXX || "c++";

/** The folder that `buildInto` fills from a stand-in's sources, once for each state of them. */
export function buildOnce(sources, buildInto) {
  const hash = createHash("sha256").update(COMPILER);
  for (const file of readdirSync(sources).sort()) hash.update(readFileSync(join(sources, file)));
  const cache = join(sources, "..", ".cache");
  const home = join(cache, `standin-${hash.digest("hex").slice(0, 16)}`);
  if (existsSync(home)) return home;

  mkdirSync(cache, { recursive: true });
  const draft = mkdtempSync(join(cache, "draft-"));
  try {
    buildInto(draft);
    renameSync(draft, home);
  } catch (error) {
    // Another test file may have finished the same build first.
    if (!existsSync(home)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return home;
}
