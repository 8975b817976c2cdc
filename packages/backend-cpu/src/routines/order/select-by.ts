// The routine `selectBy`. Once each group is a segment of the lines, `select`'s methods take those of like length together.
import { bytesPerElement, type Lines, type RoutineCall } from "@opfuse/core/internal";
import type { Processor, RoutinePlan } from "../phases/plan.js";
import { DESCENTS } from "./counting.js";
import { readIndices } from "./gather.js";
import { pitchOf } from "./lanes.js";
import { regroup } from "./regroup.js";
import { Segments } from "./segments.js";
import { selectorOf } from "./select.js";
import { inputView, outputView, sheetsOf } from "./tiles.js";

/** The groups that are not empty, each with `count` places. */
function byPitch(starts: Uint32Array, lengths: Int32Array, count: number): Iterable<Segments> {
  const sets = new Map<number, Segments>();
  for (let group = 0; group < lengths.length; group++) {
    if (lengths[group] === 0) continue;
    const pitch = pitchOf(lengths[group]);
    if (!sets.has(pitch)) sets.set(pitch, new Segments());
    sets.get(pitch)?.add(starts[group], lengths[group], group * count);
  }
  return sets.values();
}

export function planSelectBy(
  { inputs: [x, ids, sizes, places], outputs }: RoutineCall<"selectBy">,
  processor: Processor,
): RoutinePlan {
  const [sheets, oneLine, groups] = [sheetsOf(x), sheetsOf(sizes), sizes.sizes[1]];
  const [order, count] = [{ dtype: x.dtype, descending: false }, places.sizes[1] / groups];
  return {
    // The others depend on the ids.
    phases: [DESCENTS],
    async run(run) {
      const lengths = await readIndices(run, oneLine, groups, inputView(run, oneLine, sizes));
      const input = inputView(run, sheets, x);
      const unit = bytesPerElement(x.dtype);
      const { view, starts } = await regroup(run, { x: input, sheets, ids, sizes: lengths, unit }, processor);
      const views = {
        x: view,
        places: inputView(run, sheets, places),
        values: outputView(run, sheets, outputs[0] as Lines),
      };
      const lying = { ...sheets, isInterleaved: sheets.isInterleaved && view === input };
      for (const segments of byPitch(starts, lengths, count))
        await selectorOf({ order, sheets: lying, segments, count }, processor).run(run, views);
    },
  };
}
