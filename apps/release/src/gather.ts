// Installing from a git URL installs the repository's root, where no workspace link survives. So the umbrella is
// copied to dist/, with its siblings where Node will look for them.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ROOT, withDependencies } from "./workspace.js";

const dist = join(ROOT, "dist");
rmSync(dist, { recursive: true, force: true });
for (const { dir, manifest } of withDependencies("opfuse")) {
  const target = join(dist, manifest.name === "opfuse" ? "" : "node_modules", manifest.name);
  for (const path of ["package.json", ...manifest.files])
    cpSync(join(dir, path), join(target, path), { recursive: true });
}
