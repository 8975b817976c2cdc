// Which positions of a tile count, when the scanned axis is cut into segments. Each segment starts with a halo, which
// fills any windows and which the segment before it owns. The last segment may run past the end of the axis.
import type { Register, Word } from "./code.js";
import type { Frame } from "./frame.js";
import type { Vector } from "./vectors.js";

export class Segments {
  readonly isPartial: Register;
  /** From the tile's first position: how many exist, and how many count. */
  readonly #room: Readonly<Record<"end" | "limit", Register>>;
  readonly #laneStride: Register;

  constructor(private readonly frame: Frame) {
    const { code } = frame;
    const [halo, end, position] = [
      frame.setting("halo"),
      frame.setting("axisSize"),
      frame.cursor("position"),
    ];
    // No tile is partly in a halo. Only the first segment's lies below `halo` on the whole axis, and that one counts.
    const limit = code.choose(code.lt(frame.cursor("height"), halo), halo, end);
    this.#room = { end: code.excess(end, position), limit: code.excess(limit, position) };
    this.#laneStride = frame.setting("segmentStride");
    const reach = code.at(frame.extent("height"), code.sub(frame.extent("width"), 1), this.#laneStride);
    this.isPartial = code.lt(this.#room.limit, reach);
  }

  /** The mask of the lanes, from `lane` on, that exist or count at `step`. */
  below(limit: "end" | "limit", lane: Word, step: Word): Vector {
    const { code, vectors } = this.frame;
    const spread = vectors.apply("mul", vectors.laneNumbers(), vectors.splat(this.#laneStride));
    const room = code.excess(this.#room[limit], code.at(step, lane, this.#laneStride));
    return vectors.compare("lt", vectors.bitcast(spread, "u32"), vectors.bitcast(vectors.splat(room), "u32"));
  }

  /** What counts, as (first lane, width, height): the lanes that count throughout, and then those that end early. */
  counted(): Word[][] {
    const { frame } = this;
    const { code } = frame;
    const [width, height, room] = [frame.extent("width"), frame.extent("height"), this.#room.limit];
    const stride = this.#laneStride;
    const fitting = code.word("div", code.excess(code.add(room, stride), height), code.max(stride, 1));
    const whole = code.choose(stride, code.min(width, fitting), 0);
    const rest = code.choose(stride, code.min(code.sub(width, whole), 1), width);
    return [
      [0, whole, height],
      [whole, rest, code.min(height, code.excess(room, code.mul(whole, stride)))],
    ];
  }
}
