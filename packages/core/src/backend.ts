// The contract between the executor and a backend.

import type { DType, Numeric, TypedArray } from "./elements/dtype.js";
import type { MapDefinition, Pattern } from "./graph/definition.js";
import type { Attrs, Op } from "./graph/op.js";
import type { RoutineLimits } from "./graph/routine.js";
import type { Layout } from "./tensors/layout.js";
import type { Shape } from "./tensors/shape.js";

/** The newest contract version that this release of opfuse speaks. */
export const BACKEND_CONTRACT = 1;

/** What flows between nodes. Compare values with `===`. None that a backend sees is empty. */
export interface Value {
  readonly dtype: DType;
  readonly shape: Shape;
  /** A number passed at run time. Only maps take them. Beside a half type it may be float32. */
  readonly scalar?: boolean;
}

/** One op, after promotion and broadcasting: a map's tensor inputs have its output's shape. */
export interface Node {
  readonly op: Op;
  readonly attrs: Attrs;
  readonly inputs: readonly Value[];
  readonly outputs: readonly Value[];
}

/** What a node is computed for: each element of its group's shape, each result of the reductions, or their total. */
export type Level = "element" | "row" | "total";

/**
 * A node in a group of several stages, which only a backend with `ExtendedLimits` gets. It may read a value of its own
 * level or of the next, whatever their shapes. An operand of a row or a total lacks the axes that were reduced.
 */
export interface StagedNode extends Node {
  readonly level?: Level;
}

/** A value in memory. */
export interface Operand extends Layout {
  readonly value: Value;
}

/**
 * Nodes that run as one kernel, in order, over one shape. Its scans share an axis and a direction. Its reductions
 * share their axes, which include the scans', and no node of the group reads their results. A backend's limits may ask
 * for more: stages, which do read them, and routines, whose inputs have shapes of their own.
 */
export interface Group {
  readonly shape: Shape;
  readonly nodes: readonly Node[];
  /** Each has the group's shape, except the tensor that a gather reads from. */
  readonly inputs: readonly Operand[];
  readonly scalars: readonly Value[];
  /** Only the results that are needed. No output shares a buffer with another operand. */
  readonly outputs: readonly Operand[];
}

/** Buffers and numbers, in the order of the group's lists. */
export interface Launch<Buffer> {
  readonly inputs: readonly Buffer[];
  readonly scalars: readonly Numeric[];
  readonly outputs: readonly Buffer[];
  readonly signal?: AbortSignal;
}

export interface Kernel<Buffer> {
  /** The generated code, or a description, for `explain`. */
  readonly source: string;
  /** Slow preparation. The executor starts it for all of a plan's kernels at once, before the first run. */
  prepare?(): Promise<void>;
  /** Writes every output from the inputs and scalars. */
  run(launch: Launch<Buffer>): void | Promise<void>;
}

/** Error bounds in ULP, which the conformance suite holds a backend to. */
export interface Accuracy {
  /** float32 `exp` is within `exp + expPerUnit * abs(x)`. */
  readonly exp: number;
  readonly expPerUnit: number;
  readonly expHigh: number;
  readonly log: number;
  readonly xlogy: number;
  /** float32 `div` and `sqrt`; 0.5 is correctly rounded. */
  readonly divide: number;
  /** float64 `exp` and `log`. */
  readonly float64: number;
  /** The relative error of a long float32 `sum` or `cumsum`. */
  readonly sum: number;
  readonly flushesSubnormals: boolean;
}

export interface BackendInfo {
  /** Such as `cpu:native`. */
  readonly name: string;
  /** The device and how it is driven, in a line. */
  readonly description: string;
  /** Whether the device is emulated in software, so that its timings say nothing of hardware. */
  readonly software?: boolean;
  /** What a user should know, such as why a faster engine did not open. */
  readonly notes: readonly string[];
  readonly accuracy: Accuracy;
}

export interface BackendLimits {
  readonly bufferBytes: number;
  readonly totalBytes: number;
  /** Inputs plus outputs of a group of several nodes. */
  readonly operands: number;
  /** Primitives in a group of several nodes, `exp` and `log` counting as eight. */
  readonly cost: number;
}

/** What our own backends can do beyond the contract. One that says nothing is asked for none of it. */
export interface ExtendedLimits extends BackendLimits, RoutineLimits {
  /** It has float64, in which a decomposition then keeps the states that round. */
  readonly float64?: boolean;
  readonly patterns?: readonly Pattern[];
  /** The longest window or delay, and the longest axis on which one can share a kernel with a scan or a later stage. */
  readonly spanElements?: number;
  /** How many bytes a kernel can keep at hand, to read a reduction's result back along the reduced axes. */
  readonly rowBytes?: number;
  /** Whether a kernel can reduce its reductions' results once more, to one element. */
  readonly totals?: boolean;
  /** Whether its compiler may regroup sums. It is then never given an op that relies on how they round, even in parts. */
  readonly reassociates?: boolean;
}

/** Whether an op's body is right only if each sum is rounded just as it is written. */
export const undoesRounding = ({ intrinsic }: MapDefinition): boolean =>
  intrinsic === "nearestWhole" || intrinsic === "productError";

/**
 * An open device. The executor makes one call at a time and awaits any promise, except that `allocate`, `free`,
 * `supports`, `compile` and `prepare` may come at any moment. Work may be queued, but must take effect in order.
 * A call that is given a signal may give up its wait by throwing the signal's reason.
 */
export interface Backend<Buffer = unknown> {
  /** The version of this contract that the backend was written for. */
  readonly contract: number;
  readonly info: BackendInfo;
  readonly limits: BackendLimits;

  /** A refused map is replaced by its body. Refuse any op that you do not know. */
  supports(node: Node): boolean;
  /** Why a supported node cannot share a kernel, if it cannot. */
  standsAlone?(node: Node): string | undefined;
  /** Must be quick and touch no device, since `explain` calls it too. */
  compile(group: Group): Kernel<Buffer>;

  /** The contents are arbitrary, and `bytes` is a positive multiple of 256. */
  allocate(bytes: number): Buffer;
  /** Gives back a buffer from `allocate`. */
  free(buffer: Buffer): void;
  /** Copies `data` to the start of the buffer. Its bools are 0 or 1. */
  write(buffer: Buffer, data: TypedArray, signal?: AbortSignal): void | Promise<void>;
  /** Fills `data` from the start of the buffer. */
  read(buffer: Buffer, data: TypedArray, signal?: AbortSignal): void | Promise<void>;
  /**
   * For a backend that works in place on the host's arrays, where any nonzero byte of a bool is true.
   * `fresh` ones are new and about to be written.
   */
  borrow?(data: TypedArray, fresh: boolean): Buffer;

  /** Called after a plan's last kernel, even a failed one's: submits queued work, and may report its errors. */
  flush?(signal?: AbortSignal): void | Promise<void>;
  /** Waits for queued work. */
  synchronize?(): Promise<void>;
  /** Closes the device. Nothing is called after it. */
  dispose(): void | Promise<void>;
}

/** What `cpu()` and its like return. Each `open` gives a backend of its own, or rejects with the reason. */
export interface BackendFactory {
  readonly name: string;
  /** Opens the device for one executor. */
  open(): Promise<Backend>;
}

export const isFactory = (value: unknown): value is BackendFactory =>
  typeof (value as BackendFactory | undefined)?.open === "function";
