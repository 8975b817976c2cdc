// A stable merge sort of keys and indices. Each invocation first sorts a short run in registers. Runs are then merged
// in pairs, where an invocation finds by binary search which elements make its part of the result ("merge path").
// For `topk`, a run keeps only its first k elements, so the work halves with each step once runs are that long.
import { bytesPerElement, type RoutineCall } from "@opfuse/core/internal";
import type { Value } from "../shader/ir.js";
import { add, and, bitcast, constant, le, lt, min, mul, or, select, sub } from "../shader/syntax.js";
import { greatestKey, halvingsOf, keyOf, search } from "./order.js";
import { asInput, asOutput, type Step, type StepArray, scratchArray } from "./step.js";
import type { StepWriter } from "./writer.js";

const FIRST_RUN = 8;
/** How many elements of a merged run one invocation makes. */
const PART = 16;

interface Entry {
  readonly key: Value;
  readonly index: Value;
}

export function sortSteps({ inputs, outputs, options }: RoutineCall<"sort" | "topk">): Step[] {
  const x = asInput(inputs[0]);
  const [values, indices] = outputs.map(asOutput);
  const [outer, length, inner] = x.sizes;
  const wanted = ((values ?? indices) as StepArray).sizes[1];

  const keyDtype = bytesPerElement(x.dtype) === 8 ? "uint64" : "uint32";
  const runsIn = (turn: number): StepArray[] => [
    scratchArray(2 * (turn % 2), keyDtype, x.sizes),
    scratchArray(2 * (turn % 2) + 1, "uint32", x.sizes),
  ];
  function destination(turn: number, span: number): Step["arrays"] {
    if (span >= length) return { x, values, indices };
    const [new_keys, new_indices] = runsIn(turn);
    return { new_keys, new_indices };
  }

  const steps: Step[] = [
    {
      description: `sorts runs of ${FIRST_RUN}${options.descending ? ", descending" : ""}`,
      grid: [outer, Math.ceil(length / FIRST_RUN), inner],
      arrays: { x, ...destination(0, FIRST_RUN) },
      parameters: { length, new_pitch: Math.min(FIRST_RUN, wanted) },
      write: (writer) => sortFirstRun(writer, options.descending),
    },
  ];
  for (let span = FIRST_RUN; span < length; span *= 2) {
    const [pitch, new_pitch] = [Math.min(span, wanted), Math.min(2 * span, wanted)];
    const [old_keys, old_indices] = runsIn(steps.length - 1);
    const parts = Math.ceil(new_pitch / PART);
    steps.push({
      description: "merges pairs of runs",
      grid: [outer, Math.ceil(length / (2 * span)) * parts, inner],
      arrays: { old_keys, old_indices, ...destination(steps.length, 2 * span) },
      parameters: { length, span, pitch, new_pitch, parts, halvings: halvingsOf(pitch) },
      write: mergePart,
    });
  }
  return steps;
}

/** Into scratch, or after the last step into the results. */
function put(writer: StepWriter, along: Value, { key, index }: Entry): void {
  if (writer.has("new_keys")) {
    writer.store("new_keys", { along }, key);
    writer.store("new_indices", { along }, index);
  }
  if (writer.has("values")) writer.store("values", { along }, writer.load("x", { along: index }));
  if (writer.has("indices")) writer.store("indices", { along }, bitcast(index, "i32"));
}

function sortFirstRun(writer: StepWriter, descending: boolean): void {
  const [length, pitch] = [writer.parameter("length"), writer.parameter("new_pitch")];
  const first = writer.let("first", mul(writer.own.along, FIRST_RUN));
  const run = Array.from({ length: FIRST_RUN }, (_, n): Entry => {
    const index = writer.let("index", add(first, n));
    const key = keyOf(writer, writer.load("x", { along: min(index, sub(length, 1)) }), descending);
    return { index, key: writer.let("key", select(lt(index, length), key, greatestKey(key))) };
  });
  // Only neighbours are swapped, which keeps ties in order, and the padding last.
  for (let round = 0; round < FIRST_RUN; round++) {
    for (let n = round % 2; n + 1 < FIRST_RUN; n += 2) {
      const swaps = writer.let("swaps", lt(run[n + 1].key, run[n].key));
      const either = (kept: Entry, swapped: Entry): Entry => ({
        key: writer.let("key", select(swaps, swapped.key, kept.key)),
        index: writer.let("index", select(swaps, swapped.index, kept.index)),
      });
      [run[n], run[n + 1]] = [either(run[n], run[n + 1]), either(run[n + 1], run[n])];
    }
  }
  const kept = writer.let("kept", min(pitch, sub(length, first)));
  for (const [n, entry] of run.entries())
    writer.when(lt(n, kept), () => put(writer, add(mul(writer.own.along, pitch), n), entry));
}

/** A run stands for `span` elements of the line. It keeps `pitch` of them, and the next run follows at once. */
function mergePart(writer: StepWriter): void {
  const [length, span, pitch, newPitch] = ["length", "span", "pitch", "new_pitch"].map((name) =>
    writer.parameter(name),
  );
  const [pair, part] = writer.divide(writer.own.along, writer.parameter("parts"));
  const remaining = writer.let("remaining", sub(length, mul(mul(pair, 2), span)));
  const leftStart = writer.let("left_start", mul(mul(pair, 2), pitch));
  const leftEnd = writer.let("left_end", add(leftStart, min(pitch, remaining)));
  const rightLength = writer.let("right_length", min(pitch, sub(remaining, min(span, remaining))));
  const rightEnd = writer.let("right_end", add(leftEnd, rightLength));
  const total = writer.let("total", min(newPitch, sub(rightEnd, leftStart)));
  const skipped = writer.let("skipped", mul(part, PART));
  const keyAt = (at: Value): Value => writer.load("old_keys", { along: min(at, sub(rightEnd, 1)) });

  writer.when(lt(skipped, total), () => {
    // As many elements of the two runs together come before this part, wherever the split between them is.
    const sum = writer.let("sum", add(add(leftStart, leftEnd), skipped));
    const left = search(
      writer,
      add(leftStart, sub(skipped, min(skipped, rightLength))),
      min(add(leftStart, skipped), leftEnd),
      (at) => le(keyAt(at), keyAt(sub(sub(sum, at), 1))),
    );
    const right = writer.var("right", sub(sum, left));
    const start = writer.let("start", add(mul(pair, newPitch), skipped));
    writer.repeat(writer.let("count", min(sub(total, skipped), PART)), (n) => {
      const [leftKey, rightKey] = [keyAt(left), keyAt(right)];
      const takesLeft = writer.let(
        "takes_left",
        or(le(rightEnd, right), and(lt(left, leftEnd), le(leftKey, rightKey))),
      );
      const index = writer.load("old_indices", { along: select(takesLeft, left, right) });
      put(writer, add(start, n), { key: select(takesLeft, leftKey, rightKey), index });
      const step = writer.let("step", select(takesLeft, constant(1, "u32"), 0));
      writer.assign(left, add(left, step));
      writer.assign(right, sub(add(right, 1), step));
    });
  });
}
