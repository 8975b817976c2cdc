// The sizes and strides that a sweep runs over, with neighbouring axes merged wherever every access allows.
import type { Group, Layout } from "@opfuse/core";
import { contiguousStrides, sizeOf } from "@opfuse/core/internal";
import type { Access, Sweep } from "./sweep.js";

/** If the sweep has reductions, they cover the scanned axis too. */
export type Role = "kept" | "reduced" | "scanned";

export interface Axis {
  readonly size: number;
  readonly role: Role;
  /** In elements, one for each of the sweep's accesses. */
  readonly strides: readonly number[];
}

export interface Geometry {
  /** Outermost first; never empty. A reverse scan's axis is turned round, so every scan runs forward. */
  readonly axes: readonly Axis[];
  /** Where each access starts. */
  readonly offsets: readonly number[];
  /** For each gathered access, the axis that its gather picks along. */
  readonly gathers: ReadonlyMap<Access, { readonly size: number; readonly stride: number }>;
}

export function geometryOf(group: Group, sweep: Sweep): Geometry {
  const { shape, nodes } = group;
  const scan = nodes.find(({ op }) => op.kind === "scan")?.attrs;
  const reducedDims = nodes.find(({ op }) => op.kind === "reduce")?.attrs.dims ?? [];
  const gathers = new Map<Access, { size: number; stride: number }>();

  function layoutOf(access: Access): Layout {
    if (access.kind === "index") {
      const dims = { scan: [scan?.dim], reduction: reducedDims, all: [...shape.keys()] }[access.among];
      const spanned = shape.map((size, dim) => (dims.includes(dim) ? size : 1));
      if (access.count) return { offset: sizeOf(spanned), strides: shape.map(() => 0) };
      return {
        offset: 0,
        strides: contiguousStrides(spanned).map((stride, dim) => (spanned[dim] > 1 ? stride : 0)),
      };
    }
    const { value, offset, strides } = (access.kind === "output" ? group.outputs : group.inputs)[
      access.operand
    ];
    if (access.kind !== "gathered")
      return { offset, strides: strides.map((stride, dim) => (value.shape[dim] > 1 ? stride : 0)) };
    const { dim = 0 } = nodes[access.node].attrs;
    gathers.set(access, { size: value.shape[dim], stride: strides[dim] });
    return { offset, strides: strides.with(dim, 0) };
  }

  const layouts = sweep.accesses.map(layoutOf);
  const offsets = layouts.map(({ offset }) => offset);
  const axes: Axis[] = [];
  for (const [dim, size] of shape.entries()) {
    const role =
      dim === scan?.dim && sweep.scans.length > 0
        ? "scanned"
        : reducedDims.includes(dim)
          ? "reduced"
          : "kept";
    let strides = layouts.map((layout) => layout.strides[dim]);
    if (role === "scanned" && scan?.reverse) {
      for (const [access, stride] of strides.entries()) offsets[access] += (size - 1) * stride;
      strides = strides.map((stride) => 0 - stride);
    }
    if (size === 1 && role !== "scanned") continue;
    const outer = axes.at(-1);
    if (outer?.role === role && strides.every((stride, access) => outer.strides[access] === stride * size)) {
      axes[axes.length - 1] = { size: outer.size * size, role, strides };
    } else axes.push({ size, role, strides });
  }
  if (axes.length === 0)
    axes.push({
      size: 1,
      role: sweep.reductions.length > 0 ? "reduced" : "kept",
      strides: offsets.map(() => 0),
    });
  return { axes, offsets, gathers };
}
