// Which accesses a pass may move four elements at a time.
import type { Sweep } from "@opfuse/codegen/internal";
import type { Layout } from "@opfuse/core";
import { sizeOf } from "@opfuse/core/internal";
import type { Pass } from "./passes.js";
import { inMemory } from "./space.js";
import { QUAD } from "./tiling.js";

/** Below this, every shape shares the shader that moves single elements. */
const TUNED_ELEMENTS = 2 ** 15;

const isWhole = (count: number): boolean => count % QUAD === 0;

/** The keys of the accesses that are whole, aligned quads along every stretch. */
export function accessesInQuads(
  { accesses }: Sweep,
  { space: { axes, layouts }, tiling: { line, span } }: Pass,
): Set<string> {
  const isLarge = sizeOf(axes.map(({ size }) => size)) >= TUNED_ELEMENTS;
  // A gather may pick single elements from a buffer that is also read in order.
  const gathers = accesses.some(({ kind }) => kind === "gathered");
  if (!isLarge || gathers || !isWhole(axes[line].size) || !isWhole(span)) return new Set();
  const fits = (layout?: Layout): boolean =>
    layout?.strides[line] === 1 && [layout.offset, ...layout.strides.toSpliced(line, 1)].every(isWhole);
  return new Set(
    accesses
      .filter(inMemory)
      .map(({ key }) => key)
      .filter((key) => fits(layouts.get(key))),
  );
}
