// The processor's own prefetcher stops at the end of each page, and knows nothing of the next tile.
import type { Access } from "@opfuse/codegen/internal";
import { LINE_BYTES, unitOf } from "./block.js";
import type { Word } from "./code.js";
import type { Frame } from "./frame.js";
import type { Operand } from "./operand.js";

/** What to ask for while computing: the next tile's inputs, the next band's, or nothing. */
export type Prefetch = "ahead" | "aheadBand" | undefined;

/** `fixed` is not zero for an input that is read in the order of memory, which the processor brings near by itself. */
function goesToFirstCache(frame: Frame, fixed: readonly Word[]): Word {
  const { code, variant, vectors } = frame;
  if (!vectors.machine.prefetchesFar) return variant.transposes ? frame.setting("hasSmallTiles") : 1;
  return variant.transposes || variant.walk !== "along" ? 0 : fixed.reduce((a, b) => code.or(a, b), 0);
}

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
  const fixed = inputs.map((access) => (prefetch === "ahead" ? frame.of(access, "ahead") : 0));
  const distances = inputs.map((access, index) => {
    const toTile = frame.get(frame.view(access), "ahead");
    // A stretch that straddles lines shares its first with an earlier tile, so it is the last that must not be missed.
    return code.choose(fixed[index], fixed[index], code.add(toTile, LINE_BYTES - unitOf(access)));
  });
  const isSoon = prefetch === "ahead" ? goesToFirstCache(frame, fixed) : 0;
  function ask(addresses: readonly Word[]): void {
    const withHint = (soon: boolean) => (): void => {
      for (const [index, access] of inputs.entries())
        for (let offset = 0; offset < variant.lanes * unitOf(access); offset += LINE_BYTES)
          code.effect({ op: "prefetch", offset, soon }, addresses[index]);
    };
    code.when(isSoon, withHint(true), withHint(false));
  }
  if (!variant.transposes)
    return (addressOf) => ask(inputs.map((access, index) => code.add(addressOf(access), distances[index])));

  const walkers = inputs.map((access, index) => {
    const origin = code.add(frame.of(access, "base"), frame.get(frame.view(access), "cursor"));
    const [step, stretch, stride, stretches] = (["Step", "Stretch", "Stride", "Stretches"] as const).map(
      (name) => frame.of(access, `ahead${name}`),
    );
    const address = code.variable(code.add(origin, distances[index]));
    const [end, left] = [code.variable(code.add(address, stretch)), code.variable(stretches)];
    const toNextStretch = (): void => {
      code.advance(end, stride);
      code.advance(left, -1);
      code.when(code.not(left), () => {
        code.advance(end, frame.of(access, "aheadWrap"));
        code.assign(left, stretches);
      });
      code.assign(address, code.sub(end, stretch));
    };
    const advance = (): void => {
      code.advance(address, step);
      code.seldom(code.eq(address, end), toNextStretch);
    };
    return { address, advance };
  });
  return () => {
    ask(walkers.map(({ address }) => address));
    for (const { advance } of walkers) advance();
  };
}

/** Each stretch of a staged output may end in part of a line, which goes through the cache and holds up those that are streamed. */
export function prefetchEnds(output: Operand, isBackward: boolean): void {
  const { code, header } = output;
  const [width, isAlong] = [header.extent("width"), output.isContiguous()];
  output.forEachRectangle(0, header.extent("height"), ({ address, lane, across }, staged, count) => {
    const bytes = code.choose(isAlong, code.mul(width, lane), code.mul(count, across));
    const [stretches, stride] = [code.choose(isAlong, count, width), code.choose(isAlong, across, lane)];
    const isTurned = isBackward ? code.not(code.add(stride, bytes)) : 0;
    const isJoined = code.or(
      isTurned,
      code.and(code.eq(stride, bytes), code.or(code.not(isAlong), code.eq(staged.across, bytes))),
    );
    const first = code.at(address, code.mul(isTurned, code.sub(stretches, 1)), stride);
    const length = code.choose(isJoined, code.mul(bytes, stretches), bytes);
    code.count(code.choose(isJoined, 1, stretches), 1, (index) => {
      const start = code.at(first, index, stride);
      for (const end of [start, code.add(start, length)])
        code.when(code.and(end, LINE_BYTES - 1), () =>
          code.effect({ op: "prefetch", offset: 0, soon: true }, end),
        );
    });
  });
}
