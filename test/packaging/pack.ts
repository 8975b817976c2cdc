import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { published, ROOT } from "../../apps/release/src/workspace.js";
import { pnpm } from "./shell.js";

/** Packs every package as a release would, into a folder outside the checkout where the checks also work. */
export default async function setup({ provide }) {
  const scratch = mkdtempSync(join(tmpdir(), "opfuse-packaging-"));
  const filters = [...published.keys()].map((name) => `--filter=${name}`);
  const packed = JSON.parse(await pnpm(ROOT, [...filters, "pack", "--json", "--pack-destination", scratch]));
  provide("scratch", scratch);
  provide("tarballs", Object.fromEntries(packed.map(({ name, filename }) => [name, filename])));
  return () => rmSync(scratch, { recursive: true });
}
