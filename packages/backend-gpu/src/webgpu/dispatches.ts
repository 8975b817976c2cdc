// A pass as dispatches. A buffer may be larger than a binding, so the box of teams is halved until the part of each
// buffer that it touches fits in one. Nearly always the first box does.
import type { Geometry } from "@opfuse/codegen/internal";
import { type Layout, OpfuseError } from "@opfuse/core";
import { bytesPerElement, sizeOf } from "@opfuse/core/internal";
import type { Pass } from "./passes.js";
import { inMemory, type MemoryAccess, rangeOf } from "./space.js";
import { WORKGROUP } from "./tiling.js";
import { POSITION, ROW, type Shader } from "./wgsl/shader.js";

/** The strictest alignment that WebGPU lets a device ask of a binding. */
export const ALIGNMENT = 256;

export interface Window {
  readonly offset: number;
  readonly size: number;
}

export interface Dispatch {
  readonly workgroups: number;
  /** One for each of the shader's bindings. */
  readonly windows: readonly Window[];
  /** The shader's parameters, with room for the scalars at the front. */
  readonly parameters: Uint32Array;
}

/** Teams along each axis, and then, as one more axis, the indices that a gather may pick. */
interface Box {
  readonly starts: readonly number[];
  readonly counts: readonly number[];
}

/** How an access moves from team to team, along a line, and from one turn to the next. */
interface Walk extends Layout {
  readonly step: number;
  readonly leap: number;
}

/** The axes along which there is more than one team. */
export const spreadAxes = ({ tiling: { counts } }: Pass): number[] =>
  [...counts.keys()].filter((axis) => counts[axis] > 1);

export function dispatchesOf(
  pass: Pass,
  shader: Shader,
  lines: Geometry["gathers"],
  bindingBytes: number,
): Dispatch[] {
  const { line, span, members, rows, turns, counts } = pass.tiling;
  const sizes = pass.space.axes.map(({ size }) => size);
  const along = (axis: number): Layout => ({
    offset: 0,
    strides: sizes.map((_, other) => Number(other === axis)),
  });
  const layouts = new Map([...pass.space.layouts, [POSITION, along(line)], [ROW, along(rows)]]);
  const picked = (key: string): { size: number; stride: number } =>
    [...lines].find(([access]) => access.key === key)?.[1] ?? { size: 1, stride: 0 };

  function walkOf(key: string): Walk {
    const record = pass.records.get(key);
    if (record) return { ...record, step: 0, leap: 0 };
    const { offset, strides } = layouts.get(key) as Layout;
    const leap = rows < 0 ? 0 : strides[rows] * counts[rows];
    return { offset, strides: strides.with(line, strides[line] * span), step: strides[line], leap };
  }

  const startOf = ({ offset, strides }: Layout, { starts }: Box): number =>
    strides.reduce((at, stride, axis) => at + stride * starts[axis], offset);
  const boxStrides = (key: string): number[] => [
    ...walkOf(key).strides,
    key === shader.pagedGather ? picked(key).stride : 0,
  ];

  /** The first byte that a box touches, and the byte after its last. */
  function bytesTouched({ key, dtype }: MemoryAccess, box: Box): number[] {
    const { offset, step, leap } = walkOf(key);
    const { size, stride } = picked(key);
    const strides = boxStrides(key);
    const [low, high] = rangeOf(
      { offset: startOf({ offset, strides }, box), strides: [...strides, step, leap, stride] },
      [...box.counts, span, turns, key === shader.pagedGather ? 1 : size],
    );
    // The last stretch and the last turn may be short, and the first team has no record before it.
    const whole = layouts.get(key);
    const [first, last] = whole
      ? rangeOf({ ...whole, strides: [...whole.strides, stride] }, [...sizes, size])
      : [0, Infinity];
    return [low, high].map((at, end) => (Math.min(Math.max(at, first), last) + end) * bytesPerElement(dtype));
  }

  function windowOf(accesses: readonly MemoryAccess[], box: Box): Window {
    const ends = accesses.flatMap((access) => bytesTouched(access, box));
    const offset = Math.floor(Math.min(...ends) / ALIGNMENT) * ALIGNMENT;
    return { offset, size: Math.max(Math.ceil((Math.max(...ends) - offset) / 8) * 8, 8) };
  }

  function halves(box: Box, accesses: readonly MemoryAccess[]): Box[] {
    const spreads = box.counts.map((count, axis) =>
      Math.max(...accesses.map(({ key }) => Math.abs(boxStrides(key)[axis]) * (count - 1))),
    );
    const axis = spreads.indexOf(Math.max(...spreads));
    if (spreads[axis] === 0) {
      throw new OpfuseError(
        "LIMIT",
        `gather: its source spans more than the ${bindingBytes} bytes that this GPU can bind. Evaluate the gather by itself.`,
      );
    }
    const half = Math.ceil(box.counts[axis] / 2);
    return [
      { starts: box.starts, counts: box.counts.with(axis, half) },
      {
        starts: box.starts.with(axis, box.starts[axis] + half),
        counts: box.counts.with(axis, box.counts[axis] - half),
      },
    ];
  }

  function dispatch(box: Box, windows: readonly Window[]): Dispatch {
    // The shader's axes are innermost first, and any beyond the spread ones have one team.
    const axes = spreadAxes(pass).reverse();
    const teams = sizeOf(box.counts.slice(0, -1));
    const values: Record<string, number> = {
      ...{ teams, members, span, turns, length: sizes[line], rows: sizes[rows] ?? 1, sign: 2 ** 31, zero: 0 },
      ...{ page_start: box.starts[counts.length], page_size: box.counts[counts.length] },
    };
    for (let n = 0; n < shader.rank; n++) values[`count_${n}`] = n < axes.length ? box.counts[axes[n]] : 1;
    for (const [name, access] of shader.accesses) {
      const walk = walkOf(access.key);
      const window =
        inMemory(access) && windows[shader.bindings.findIndex((bound) => bound.includes(access))];
      const origin = inMemory(access) && window ? window.offset / bytesPerElement(access.dtype) : 0;
      const fields = {
        base: startOf(walk, box) - origin,
        step: walk.step,
        leap: walk.leap,
        ...picked(access.key),
      };
      for (const [field, value] of Object.entries(fields)) values[`${name}_${field}`] = value;
      for (const [n, axis] of axes.entries()) values[`${name}_${n}`] = walk.strides[axis];
    }
    // Negative numbers wrap, as the shader's unsigned arithmetic does.
    const parameters = Uint32Array.from(shader.parameters, (name) => values[name] ?? 0);
    return { workgroups: Math.ceil((teams * members) / WORKGROUP), windows, parameters };
  }

  function cover(box: Box): Dispatch[] {
    const windows = shader.bindings.map((accesses) => windowOf(accesses, box));
    const tooLarge = windows.findIndex(({ size }) => size > bindingBytes);
    return tooLarge < 0 ? [dispatch(box, windows)] : halves(box, shader.bindings[tooLarge]).flatMap(cover);
  }

  const everything = [...counts, picked(shader.pagedGather ?? "").size];
  return cover({ starts: everything.map(() => 0), counts: everything });
}
