// Stages lanes that lie a few elements apart, as a column of a narrow table does. All that they span is loaded, and
// shuffles drop the gaps.
import { PREFETCH_BYTES } from "../tiling/problem.js";
import { LINE_BYTES } from "./block.js";
import type { Case, Word } from "./code.js";
import { forEachBlock, type Side } from "./copies.js";
import { moverOf, perRegister } from "./mover.js";
import type { Operand } from "./operand.js";
import { assemble } from "./shuffles.js";
import type { StagingNeeds } from "./staging.js";
import { range } from "./vectors.js";

/** A case for each of the variant's `spacings`. */
export function inSpacedLanes(
  { code, unit }: Operand,
  { machine, spacings }: StagingNeeds,
  [memory, staged]: readonly [Side, Side],
  [width, count]: readonly [Word, Word],
): Case[] {
  const [{ load, store }, size] = [moverOf(code, unit), perRegister(machine, unit)];

  function pick(spacing: number, to: Word, from: Word): void {
    const places = range(size).map((lane) => lane * spacing);
    const [lowest, highest] = [Math.min(...places), Math.max(...places)];
    // The last load overlaps the one before it, since the highest lane may end its buffer.
    const starts = range(Math.ceil((highest - lowest + 1) / size)).map((index) =>
      Math.min(lowest + index * size, highest - size + 1),
    );
    const ahead = code.add(from, Math.sign(spacing) * PREFETCH_BYTES);
    for (let offset = 0; offset <= (highest - lowest) * unit; offset += LINE_BYTES)
      code.effect({ op: "prefetch", offset, soon: true }, ahead);
    const loaded = starts.map((start) => load(code.add(from, start * unit)));
    const lanes = places.map((place) => {
      const index = Math.floor((place - lowest) / size);
      return { source: loaded[index], lane: place - starts[index] };
    });
    store(to, assemble({ code, machine }, [lanes])[0]);
  }

  return spacings.map((spacing) => [
    code.and(code.not(code.sub(memory.lane, spacing * unit)), code.lt(size - 1, width)),
    () =>
      code.count(count, 1, (step) => {
        const [from, to] = [memory, staged].map(({ address, across }) => code.at(address, step, across));
        forEachBlock(code, width, size, (lane) =>
          pick(spacing, code.at(to, lane, unit), code.at(from, lane, memory.lane)),
        );
      }),
  ]);
}
