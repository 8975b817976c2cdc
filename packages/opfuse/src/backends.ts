// The backends that have names. Those for accelerators are loaded on demand.
import { type CpuOptions, cpu } from "@opfuse/backend-cpu";
import type { GpuOptions } from "@opfuse/backend-gpu";
import type { NpuOptions } from "@opfuse/backend-npu";
import { reference } from "@opfuse/backend-reference";
import type { BackendFactory } from "@opfuse/core";

/** Each family's section of the configuration. */
export interface FamilyOptions {
  cpu?: CpuOptions;
  gpu?: GpuOptions;
  npu?: NpuOptions;
}

export type Family = keyof FamilyOptions;

type FactoryMaker = (options?: object) => BackendFactory;

export const FAMILIES: Readonly<Record<Family, () => Promise<FactoryMaker>>> = {
  cpu: async () => cpu,
  gpu: async () => (await import("@opfuse/backend-gpu")).gpu,
  npu: async () => (await import("@opfuse/backend-npu")).npu,
};

/** A family, a family with the engine that it must use, or the reference. */
export const BACKEND_NAMES = [
  "cpu",
  "cpu:native",
  "cpu:wasm",
  "gpu",
  "gpu:webgpu",
  "gpu:gpujs",
  "gpu:cuda",
  "npu",
  "reference",
] as const;

export type BackendName = (typeof BACKEND_NAMES)[number];

export async function factoryNamed(name: BackendName, options: FamilyOptions): Promise<BackendFactory> {
  if (name === "reference") return reference();
  const [family, engine] = name.split(":") as [Family, string?];
  return (await FAMILIES[family]())({ ...options[family], ...(engine && { engine }) });
}
