import type { Access, Sweep as Flat } from "@opfuse/codegen/internal";

export type Stage = Omit<Flat, "accesses">;

export interface Sweep {
  readonly accesses: readonly Access[];
  readonly stages: readonly Stage[];
}
