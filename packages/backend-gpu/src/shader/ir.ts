// A compute shader as data: typed scalar values, structured control flow, and no syntax. The schedules are written
// once, in this, and a printer turns it into one language. What a language lacks is its printer's to supply, such as
// 64-bit integers or stores of a single byte.
import type { Access, MachineType, Operation } from "@opfuse/codegen/internal";
import type { DType } from "@opfuse/core";
import type { MemoryAccess } from "../schedule/space.js";

/** The numbers of a tiling and of the box of tasks that one dispatch covers. A page is the part of a gather's source that is bound. */
export type DispatchField =
  | "tasks"
  | "lanes"
  | "lanesLog2"
  | "taskLength"
  | "axisSize"
  | "outerSteps"
  | "outerSize"
  | "pageStart"
  | "pageSize";

/** Where an access starts, how it moves along a task's two axes, and the axis that its gather picks along. */
export type AccessField = "base" | "stride" | "outerStride" | "gatherSize" | "gatherStride";

/** A u32 that the host gives to each dispatch. Grid axes are numbered innermost first. */
export type Parameter =
  | { readonly kind: "dispatch"; readonly field: DispatchField }
  | { readonly kind: "gridSize"; readonly axis: number }
  | { readonly kind: "access"; readonly access: Access; readonly field: AccessField }
  | { readonly kind: "gridStride"; readonly access: Access; readonly axis: number };

/** An operand or a scratch buffer, in device memory. It is indexed in elements. */
export interface Binding {
  readonly name: string;
  readonly dtype: DType;
  readonly writable: boolean;
  /** Whether it is moved only in aligned vec4s, rather than only in single elements. */
  readonly vec4: boolean;
  readonly accesses: MemoryAccess[];
}

/** In workgroup memory, or in registers. The latter are indexed only by constants and counters of constant loops. */
export interface FixedArray {
  readonly name: string;
  readonly type: MachineType;
  readonly length: number;
}

export interface Local {
  readonly op: "local";
  readonly type: MachineType;
  readonly name: string;
}

export interface Item {
  readonly op: "item";
  readonly type: MachineType;
  readonly array: FixedArray;
  readonly index: Value;
}

type ShaderOperation =
  /** (x, bits), on u32s, where `bits` need not be a constant. */
  | { readonly op: "shiftRight" }
  /** (x, distance): the x of the invocation that far before this one in its subgroup, if any. All must reach it. */
  | { readonly op: "shuffleUp" };

/** The sweep's own arithmetic, and a little more, on values. */
export type Computation = (Exclude<Operation, { op: "read" | "gather" | "variable" }> | ShaderOperation) & {
  readonly type: MachineType;
  readonly args: readonly Value[];
};

export type Value =
  | Local
  | Item
  | Computation
  | { readonly op: "parameter"; readonly type: "u32"; readonly name: string }
  /** The workgroup's number in the dispatch, and the invocation's in the workgroup. */
  | { readonly op: "workgroup" | "invocation"; readonly type: "u32" }
  /** An element narrower than 32 bits is widened to an i32. */
  | { readonly op: "load"; readonly type: MachineType; readonly binding: Binding; readonly index: Value };

export type Statement =
  /** Only a `var` may be assigned to. Both last to the end of their block. */
  | { readonly op: "let" | "var"; readonly local: Local; readonly value: Value }
  | { readonly op: "registers"; readonly array: FixedArray }
  | { readonly op: "assign"; readonly place: Local | Item; readonly value: Value }
  | { readonly op: "if"; readonly condition: Value; readonly body: Block }
  /** Counts from 0 while below `end`. */
  | {
      readonly op: "for";
      readonly counter: Local;
      readonly end: Value;
      readonly step: Value;
      readonly body: Block;
    }
  /** Every invocation of the workgroup reaches it, and then sees the others' writes to workgroup memory. */
  | { readonly op: "barrier" }
  | { readonly op: "store"; readonly binding: Binding; readonly index: Value; readonly value: Value }
  | {
      readonly op: "loadVec4" | "storeVec4";
      readonly binding: Binding;
      readonly index: Value;
      readonly items: readonly Item[];
    }
  /** Tells the host of a u64 index that is not below a u32 size. The first report stands. */
  | { readonly op: "badIndex"; readonly index: Value; readonly size: Value };

export type Block = readonly Statement[];

export interface Shader {
  readonly workgroupSize: number;
  /** How many run-time numbers the group has. */
  readonly scalars: number;
  /** By name. */
  readonly parameters: ReadonlyMap<string, Parameter>;
  readonly bindings: readonly Binding[];
  readonly workgroupArrays: readonly FixedArray[];
  readonly body: Block;
  readonly shuffles: boolean;
  /** Whether it may report a bad index. */
  readonly gathers: boolean;
  /** The key of a gather whose source can be covered a page at a time, each dispatch storing what it finds. */
  readonly pagedGather: string | undefined;
}
