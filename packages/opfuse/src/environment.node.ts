// Where settings and outside backends come from in Node.
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";
import { resolve as resolveImport } from "import-meta-resolve";
import type { ConfigSource } from "./config.js";

const configPath = (): string => resolve("opfuse.config.json");

async function fromFile(): Promise<ConfigSource[]> {
  const origin = configPath();
  try {
    return [{ origin, config: JSON.parse(new TextDecoder().decode(await readFile(origin))) }];
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ENOENT") return [];
    throw new OpfuseError(
      "CONFIG",
      `${origin}: ${messageOf(cause)}. Make it a readable file of UTF-8 JSON.`,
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
  return [...(await fromFile()), ...fromVariable()];
}

export async function importPackage(name: string): Promise<Record<string, unknown>> {
  return import(resolveImport(name, pathToFileURL(configPath()).href));
}
