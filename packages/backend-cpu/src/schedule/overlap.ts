// A map gives an element the same value however often it is computed. So a long row needs no staging, wherever it starts
// and ends: its middle is written in whole cache lines, which can be streamed, and its ends by vectors that overlap.
import type { Access, StagedSweep } from "@opfuse/codegen/internal";
import { LINE_BYTES, unitOf } from "./block.js";
import type { Word } from "./code.js";
import { forEachBlock } from "./copies.js";
import type { Frame } from "./frame.js";
import { planStages } from "./recall.js";
import type { Place, Tile } from "./tile.js";
import type { Vector } from "./vectors.js";
import type { InnerLoop } from "./walk.js";

/** The only output of elements, if the last stage writes it and can start at any lane. Spills lie by whole vectors. */
export function mapOutputOf({ stages }: StagedSweep): Access | undefined {
  const { stores, scans, reductions } = stages[stages.length - 1];
  const written = stages.flatMap((stage) => stage.stores);
  if (scans.length + reductions.length > 0 || stores.length !== 1 || written.length > 1) return undefined;
  if (stages.length > 1 && planStages(stages)[stages.length - 1].recalls.length > 0) return undefined;
  return stores[0].access;
}

/** The lanes at which a row's middle starts and ends. No line is shared with an end, which is empty or holds a vector. */
function middleOf({ code, variant: { lanes } }: Frame, address: Word, unit: number, length: Word): Word[] {
  const endFor = (oddLanes: Word): Word => code.choose(oddLanes, code.add(oddLanes, lanes), 0);
  const toLine = code.word("div", code.and(code.sub(0, address), LINE_BYTES - 1), unit);
  const first = code.choose(code.lt(4 * lanes, length), endFor(toLine), length);
  return [first, code.sub(length, endFor(code.word("rem", code.sub(length, first), lanes)))];
}

export function overlap(frame: Frame, tile: Tile, loop: InnerLoop, step: (place: Place) => void): void {
  const { code, vectors } = frame;
  const { lanes } = vectors;
  const [{ access: output }] = frame.stages[frame.stages.length - 1].stores;
  const vectorStride = (access: Access): Word => frame.get(frame.view(access), "vector");
  // An input is contiguous, whether in place or staged, unless it is a broadcast.
  const laneStride = (access: Access): Word =>
    access.kind === "input"
      ? code.choose(vectorStride(access), (frame.isMirrored(access) ? -1 : 1) * unitOf(access), 0)
      : frame.of(access, "widthStride");
  const addressAt = (lane: Word, access: Access): Word =>
    code.at(loop.addressOf(access), lane, laneStride(access));
  function stepAt(lane: Word, addressOf: (access: Access) => Word, streams: Word): void {
    function write(_: Access, vector: Vector): void {
      const store = (): void => vectors.store("store", vector, addressOf(output));
      code.when(streams, () => vectors.store("streamWhole", vector, addressOf(output)), store);
    }
    step({ ...tile.place(lane, loop.step, addressOf), write });
  }

  // A row that is shorter than a vector is staged, with padding.
  const length = code.max(frame.rowLength(), lanes);
  const [first, end] = middleOf(frame, loop.addressOf(output), unitOf(output), length);
  const streams = vectors.machine.streams ? frame.setting("streams") : 0;
  const strides = tile.accesses.map(vectorStride);
  const cursors = tile.accesses.map((access) => code.variable(addressAt(first, access)));
  const cursorOf = (access: Access): Word => cursors[tile.accesses.indexOf(access)];
  function inMiddle(lane: Word): void {
    loop.prefetch(cursorOf);
    stepAt(lane, cursorOf, streams);
    for (const [index, cursor] of cursors.entries()) code.advance(cursor, strides[index]);
  }
  code.count(end, lanes, inMiddle, first);

  // The two ends share one copy of the code.
  code.count(2, 1, (isLast) =>
    forEachBlock(code, code.choose(isLast, code.sub(length, end), first), lanes, (within) => {
      const lane = code.at(within, isLast, end);
      stepAt(lane, (access) => addressAt(lane, access), 0);
    }),
  );
}
