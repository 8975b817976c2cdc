// The cases whose expected values were recorded by scripts/write_fixtures.py.
import type { DType, Shape } from "@opfuse/core";
import { isBig } from "@opfuse/core/internal";
import { batchCases, type Trial } from "./batch.js";
import type { ConformanceCase } from "./case.js";
import { type Expectation, tensorOf } from "./compare.js";
import { type Call, mapParts, type Parts, partsOf } from "./expression.js";
import folds from "./fixtures/folds.json" with { type: "json" };
import gradients from "./fixtures/gradients.json" with { type: "json" };
import layouts from "./fixtures/layouts.json" with { type: "json" };
import maps from "./fixtures/maps.json" with { type: "json" };
import order from "./fixtures/order.json" with { type: "json" };
import series from "./fixtures/series.json" with { type: "json" };

/** Tensors are spelled as `float32[2,2] 1 2 3 NaN`. */
interface RecordedCall extends Call {
  readonly expected: string | Parts<string>;
  readonly ifFlushed?: string;
}

interface RecordedBatch {
  readonly name: string;
  readonly inputs: Parts<string>;
  readonly calls: readonly RecordedCall[];
  /** Further lengths at which elementwise calls run, with their data repeated to fit. */
  readonly lengths: readonly number[];
}

function parse(text: string, reshaped?: Shape): Expectation {
  const [type, ...words] = text.split(" ");
  const dtype = type.slice(0, type.indexOf("[")) as DType;
  const values = words.map((word) => (isBig(dtype) ? BigInt(word) : Number(word)));
  const shape = reshaped ?? JSON.parse(type.slice(dtype.length));
  return { dtype, shape, at: (index) => values[index % values.length] };
}

function trial(inputs: Parts<string>, shape?: Shape): Trial<RecordedCall> {
  return {
    inputs: () => mapParts(inputs, (text) => tensorOf(parse(text, shape))),
    expected: ({ expected, ifFlushed }) =>
      mapParts(partsOf(expected), (text) => ({
        ...parse(text, shape),
        flushedAt: ifFlushed ? parse(ifFlushed).at : undefined,
      })),
  };
}

export const recordedCases: readonly ConformanceCase[] = (
  [maps, folds, layouts, series, order, gradients] as unknown as RecordedBatch[][]
)
  .flat()
  .flatMap(({ name, inputs, calls, lengths }) =>
    batchCases(name, calls, [trial(inputs), ...lengths.map((length) => trial(inputs, [length]))]),
  );
