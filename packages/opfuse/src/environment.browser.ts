// A browser has no config file, environment variables or package resolution.
import type { ConfigSource } from "./config.js";

export async function ambientSources(): Promise<ConfigSource[]> {
  return [];
}

export async function importPackage(name: string): Promise<Record<string, unknown>> {
  throw new Error(`a browser cannot load a package by name. Import ${name} and pass its factory's object.`);
}
