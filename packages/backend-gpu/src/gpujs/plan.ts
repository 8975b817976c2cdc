// A group as a list of kernel calls, each of which makes one named array from others.
import { geometryOf, lowerGroup, reachable, type Store, type SweepFold } from "@opfuse/codegen/internal";
import { type Group, type Operand, OpfuseError } from "@opfuse/core";
import { show, sizeOf } from "@opfuse/core/internal";
import { BLOCK, geometryValues, type Level, levelKernel, mapKernel, nameOf, placeKernel } from "./kernels.js";
import { MAX_ELEMENTS, TARGET } from "./target.js";
import type { KernelText } from "./writer.js";

export interface Call {
  readonly kernel: KernelText;
  readonly result: string;
  readonly length: number;
  /** A string names an array. A parameter that is missing here has the name of an input or a scalar. */
  readonly args: Readonly<Record<string, number | string>>;
}

/** One more than the last offset that an operand reaches. */
export const endOf = ({ value, offset, strides }: Operand): number =>
  value.shape.reduce((end, size, axis) => end + Math.max(0, (size - 1) * strides[axis]), offset + 1);

/** `supports` sees a view's own shape, but not how large a tensor it looks into. */
export function checkAddressable({ inputs, outputs }: Group): void {
  const far = [...inputs, ...outputs].find((operand) => endOf(operand) > MAX_ELEMENTS);
  if (!far) return;
  throw new OpfuseError(
    "UNSUPPORTED",
    `gpu:gpujs cannot reach a part of shape ${show(far.value.shape)} that lies past element ${MAX_ELEMENTS} of its tensor. ` +
      "Use smaller tensors, or another backend.",
  );
}

/** The calls leave each output whole and in order, under the name `output0` and so on. */
export function planCalls(group: Group): Call[] {
  const sweep = lowerGroup(group, TARGET);
  const geometry = geometryOf(group, sweep);
  const shared = geometryValues(geometry, sweep.accesses);
  const all = [...geometry.axes.keys()];
  const kept = all.filter((axis) => geometry.axes[axis].role === "kept");
  const source = { kept, folded: all.filter((axis) => !kept.includes(axis)) };
  const sizeAlong = (axes: readonly number[]): number => sizeOf(axes.map((axis) => geometry.axes[axis].size));
  const calls: Call[] = [];

  function planFold(fold: SweepFold, stores: readonly Store[], scans: boolean): void {
    const inner = scans ? sizeAlong(all.slice(source.folded[0] + 1)) : 1;
    const parts = (name: string): string[] => fold.outcome.map((_, part) => name + part);
    const renamed = (parameter: string, name: string): [string, string][] =>
      parts(parameter).map((key, part) => [key, name + part]);

    // Recurses once for each factor of BLOCK in the length of a row.
    function planLevel(level: number, items: number, results: readonly string[], finishes: boolean): void {
      const blocks = Math.ceil(items / BLOCK);
      const add = (names: readonly string[], perRow: number, kind: Omit<Level, "fold">): void => {
        const kernel = levelKernel({ ...kind, fold, source: level === 0 ? source : undefined });
        const arrays = Object.fromEntries([
          ...renamed("item", `totals${level}_`),
          ...renamed("carry", `scanned${level + 1}_`),
        ]);
        const reversed = Number(finishes && group.nodes[0].attrs.reverse === true);
        for (const [wanted, result] of names.entries()) {
          const args = { ...shared, ...arrays, inner, perRow, items, blocks, reversed, wanted };
          calls.push({ kernel, result, length: sizeAlong(kept) * perRow, args });
        }
      };
      if (blocks > 1) {
        add(parts(`totals${level + 1}_`), blocks, { scans: false, carries: false });
        planLevel(level + 1, blocks, scans ? parts(`scanned${level + 1}_`) : results, !scans);
        if (!scans) return;
      }
      const values = finishes ? stores.map(({ value }) => value) : undefined;
      add(results, scans ? items : 1, { scans, carries: blocks > 1, results: values });
    }
    planLevel(
      0,
      sizeAlong(source.folded),
      stores.map(({ access }) => nameOf(access)),
      true,
    );
  }

  const planMap = ({ access, value }: Store, axes: readonly number[]): void => {
    calls.push({
      kernel: mapKernel(value, axes),
      result: nameOf(access),
      length: sizeAlong(axes),
      args: shared,
    });
  };

  // A scan stands alone in its group.
  if (sweep.scans.length > 0) planFold(sweep.scans[0], sweep.stores, true);
  else for (const store of sweep.stores) planMap(store, all);
  for (const store of sweep.reducedStores) {
    const needs = reachable([store.value]);
    const fold = sweep.reductions.find(({ outcome }) => outcome.some((part) => needs.has(part)));
    if (fold) planFold(fold, [store], false);
    else planMap(store, kept);
  }
  return calls;
}

/** Joins the array `part`, which is the operand's, with the array `before`, of `length` elements. */
export function placeCall(operand: Operand, length: number): Call {
  const axes = operand.value.shape.flatMap((size, axis) =>
    size > 1 ? [{ size, stride: operand.strides[axis] }] : [],
  );
  const args = Object.fromEntries(
    axes.flatMap(({ size, stride }, axis) => [
      [`size${axis}`, size],
      [`stride${axis}`, stride],
    ]),
  );
  return {
    kernel: placeKernel(axes.length),
    result: "whole",
    length: Math.max(length, endOf(operand)),
    args: { ...args, offset: operand.offset, zero: 0 },
  };
}
