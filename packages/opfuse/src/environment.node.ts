// Where settings and outside backends come from in Node.
import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";
import type { ConfigSource } from "./config.js";

const MAX_CONFIG_BYTES = 2 ** 20;

const configPath = (): string => resolve("opfuse.config.json");

/** Deno's error for a permission that the program was not given. */
const isForbidden = (error: unknown): boolean => (error as Error).name === "NotCapable";

async function fromFile(): Promise<ConfigSource[]> {
  const origin = configPath();
  try {
    const { size } = await stat(origin);
    if (size > MAX_CONFIG_BYTES)
      throw new Error(`its ${size} bytes are past the limit of ${MAX_CONFIG_BYTES}`);
    return [{ origin, config: JSON.parse(new TextDecoder().decode(await readFile(origin))) }];
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ENOENT") return [];
    if (isForbidden(cause)) throw cause;
    throw new OpfuseError(
      "CONFIG",
      `${origin}: ${messageOf(cause)}. Make it a small, readable file of UTF-8 JSON.`,
      { cause },
    );
  }
}

function fromVariable(): ConfigSource[] {
  const names = (process.env.OPFUSE_BACKEND ?? "")
    .split(",")
    .map((name) => name.trim())
    .filter(Boolean);
  return names.length > 0 ? [{ origin: "OPFUSE_BACKEND", config: { backend: names } }] : [];
}

/** Weakest first. */
export async function ambientSources(): Promise<ConfigSource[]> {
  try {
    return [...(await fromFile()), ...fromVariable()];
  } catch (cause) {
    if (!isForbidden(cause)) throw cause;
    throw new OpfuseError(
      "CONFIG",
      `Deno does not let opfuse look for its settings (${messageOf(cause)}). Run with --allow-read --allow-env for cpu:wasm, or with --allow-all for cpu:native.`,
      { cause },
    );
  }
}

export async function importPackage(name: string): Promise<Record<string, unknown>> {
  const { resolve: resolveImport } = await import("import-meta-resolve");
  return import(resolveImport(name, pathToFileURL(configPath()).href));
}
