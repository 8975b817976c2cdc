// An output that is streamed only once its whole tile is staged keeps memory busy in bursts, between which it idles. Where
// the staging area is one stretch that is filled in order, each store also streams some lines from a little way back.
import type { Access } from "@opfuse/codegen/internal";
import { alignUp, LINE_BYTES, TILE_AXES, unitOf } from "./block.js";
import type { Register, Word } from "./code.js";
import { copyStretches } from "./copies.js";
import type { Frame } from "./frame.js";
import { copyLine } from "./line.js";

/** A line that straddles recent stores cannot be loaded until they have reached the cache. */
const LAG_BYTES = 1 << 10;

export interface Drain {
  /** Whether this tile's output is staged, and is to be streamed. */
  readonly isOn: Word;
  /** All that lies before `address` in the staging area is final. */
  follow(address: Word): void;
  /** Writes back the two ends. */
  finish(): void;
}

/** Call it once the output has been opened. */
export function startDrain(frame: Frame, output: Access): Drain | undefined {
  const { code, variant, vectors } = frame;
  const { machine } = vectors;
  if (!machine.streams || !variant.drained.includes(frame.numberOf(output))) return undefined;
  const view = frame.view(output);
  const area = frame.get(view, "address");
  const toMemory = code.sub(code.add(frame.of(output, "base"), frame.get(view, "cursor")), area);
  const bytes = TILE_AXES.reduce<Word>((size, axis) => code.mul(size, frame.extent(axis)), unitOf(output));
  const head = code.min(code.and(code.sub(0, code.add(area, toMemory)), LINE_BYTES - 1), bytes);
  const isOn = code.and(frame.setting("streams"), frame.get(view, "isStaged"));
  const next: Register = code.variable(code.choose(isOn, code.add(area, head), -1));
  const turnBytes = alignUp(vectors.lanes * unitOf(output), LINE_BYTES);
  const copy = (from: Word, length: Word): void =>
    code.call(copyStretches(machine), code.add(from, toMemory), 0, from, 0, 1, length, 1);
  return {
    isOn,
    follow: (address) =>
      code.when(code.lt(next, code.sub(address, LAG_BYTES + turnBytes)), () => {
        for (let offset = 0; offset < turnBytes; offset += LINE_BYTES) {
          const from = code.add(next, offset);
          copyLine(code, machine, "streamWhole", code.add(from, toMemory), from);
        }
        code.advance(next, turnBytes);
      }),
    finish() {
      copy(area, head);
      copy(next, code.sub(code.add(area, bytes), next));
    },
  };
}
