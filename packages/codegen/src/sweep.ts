// A sweep is a kernel as every code-generating backend sees it: what to do at each position of one shape.
// It holds no sizes, strides or numbers, so one sweep serves every group of the same structure.
import type { Application, Intrinsic } from "@opfuse/core/internal";
import type { Access } from "./access.js";
import type { Builder } from "./builder.js";
import type { Expr } from "./expr.js";

/** A scan or reduction, with only those parts of its state that something needs. */
export interface SweepFold {
  /** The state of this position's element alone. */
  readonly element: readonly Expr[];
  /** Constants. For a scan they may only ever be the `earlier` side. */
  readonly identity: readonly Expr[];
  /** Variables, which the schedule binds each time it lays out `combined`. */
  readonly earlier: readonly Expr[];
  readonly later: readonly Expr[];
  readonly combined: readonly Expr[];
  /** Variables for the outcome: a scan's state up to and including this position, or a reduction's final state. */
  readonly outcome: readonly Expr[];
  readonly settlesAt?: boolean;
  /**
   * For a scan that forgets. A window's outcome is the state of the last `length` elements alone, and a delay's is the
   * element `length` positions back, or anything before there is one.
   */
  readonly span?: { readonly kind: "window" | "delay"; readonly length: Access };
}

/** `value` is ready for memory: a store only drops the high bits of a narrow type. */
export interface Store {
  readonly access: Access;
  readonly value: Expr;
}

/** One pass over the positions. Its expressions may use the outcomes of earlier stages' reductions. */
export interface Stage {
  /** In dependency order: one's element may use an earlier one's outcome. A scan may serve several stages. */
  readonly scans: readonly SweepFold[];
  /** Made at every position. */
  readonly stores: readonly Store[];
  readonly reductions: readonly SweepFold[];
  /** Made for each row once the reductions are complete. What they read is the same all along a row. */
  readonly reducedStores: readonly Store[];
}

/** All that a group needs, on a backend that sets no `ExtendedLimits`. Its reduced stores read only counts. */
export interface Sweep extends Stage {
  readonly accesses: readonly Access[];
}

export interface StagedSweep {
  readonly accesses: readonly Access[];
  readonly stages: readonly Stage[];
  /** Reductions with one element for each row, known after the last stage, and the stores made once from them. */
  readonly total: Pick<Stage, "reductions" | "stores">;
}

/** What lowering needs to know of a backend. */
export interface Target {
  readonly fma: boolean;
  readonly float64: boolean;
  /** Intrinsics that are to be computed through their bodies. */
  readonly lacks?: readonly Intrinsic[];
  /** Rounds an f32 to float16 in hardware. With it, float16 accesses also read and store f32. */
  roundToFloat16?(b: Builder, x: Expr): Expr;
  /** The target's own version of an op, if it has one. Its result is then rounded or wrapped to the dtype. */
  lower?(b: Builder, application: Application, args: readonly Expr[]): Expr | undefined;
}
