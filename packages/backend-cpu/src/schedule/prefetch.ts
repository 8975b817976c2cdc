// The processor's own prefetcher stops at the end of each page, and knows nothing of the next tile.
import type { Access } from "@opfuse/codegen/internal";
import { LINE_BYTES, unitOf } from "./block.js";
import type { Word } from "./code.js";
import type { Frame } from "./frame.js";

/** What to ask for while computing: the next tile's inputs, the next band's, or nothing. */
export type Prefetch = "ahead" | "aheadBand" | undefined;

/**
 * Gives what each turn of the innermost loop does. Inputs that are read in place are asked for a fixed way ahead of
 * `addressOf`. Where some are transposed, the next tile is asked for in the order of memory, one stretch after another.
 */
export function prefetcher(
  frame: Frame,
  accesses: readonly Access[],
  prefetch: Prefetch,
): (addressOf: (access: Access) => Word) => void {
  if (!prefetch) return () => {};
  const { code, variant } = frame;
  const inputs = accesses.filter(({ kind }) => kind === "input");
  const distances = inputs.map((access) => frame.of(access, prefetch));
  const soon = prefetch === "ahead" && !variant.transposes;
  const ask = (access: Access, address: Word): void => {
    for (let offset = 0; offset < variant.lanes * unitOf(access); offset += LINE_BYTES)
      code.effect({ op: "prefetch", offset, soon }, address);
  };
  if (!variant.transposes) {
    return (addressOf) => {
      for (const [index, access] of inputs.entries())
        ask(access, code.add(addressOf(access), distances[index]));
    };
  }

  const walkers = inputs.map((access, index) => {
    const origin = code.add(frame.of(access, "base"), frame.get(frame.view(access), "cursor"));
    const [step, stretch, stride] = (["aheadStep", "aheadStretch", "aheadStride"] as const).map((name) =>
      frame.of(access, name),
    );
    const address = code.variable(code.add(origin, distances[index]));
    return { access, step, stretch, stride, address, end: code.variable(code.add(address, stretch)) };
  });
  return () => {
    for (const { access, step, stretch, stride, address, end } of walkers) {
      ask(access, address);
      code.advance(address, step);
      code.seldom(code.eq(address, end), () => {
        code.advance(end, stride);
        code.assign(address, code.sub(end, stretch));
      });
    }
  };
}
