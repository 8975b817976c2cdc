import { fileURLToPath } from "node:url";
import { getPackagesSync } from "@manypkg/get-packages";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

export interface Manifest {
  readonly name: string;
  readonly files: readonly string[];
  readonly exports: Record<string, { readonly types: string; readonly default: string }>;
  readonly dependencies?: Record<string, string>;
  readonly peerDependencies?: Record<string, string>;
  readonly peerDependenciesMeta?: Record<string, { readonly optional?: boolean }>;
}

export interface Package {
  readonly dir: string;
  readonly manifest: Manifest;
}

/** The packages that go to the registry, by name. */
export const published: ReadonlyMap<string, Package> = new Map(
  getPackagesSync(ROOT)
    .packages.filter(({ packageJson }) => !packageJson.private)
    .map(({ dir, packageJson }) => [packageJson.name, { dir, manifest: packageJson as unknown as Manifest }]),
);

/** The named packages, then every one of ours that installing them brings in. */
export function withDependencies(...names: string[]): Package[] {
  const found = new Set(names.map((name) => published.get(name) as Package));
  for (const { manifest } of found) {
    for (const name of Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })) {
      const sibling = published.get(name);
      if (sibling && !manifest.peerDependenciesMeta?.[name]?.optional) found.add(sibling);
    }
  }
  return [...found];
}
