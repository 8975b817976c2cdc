// Numbers that say which row is which, such as dates written 20240304 or the codes of securities, as labels.

import type { Numeric } from "@opfuse/core";
import { elementReader, HostTensor } from "@opfuse/core/internal";
import type { LabelColumn } from "@opfuse/io/internal";

interface Numbering {
  readonly ids: HostTensor<"int32">;
  /** Each once, rising, with any NaN last. */
  readonly values: readonly Numeric[];
}

function numberingOf({ data, dtype }: HostTensor): Numbering {
  const read = elementReader(data, dtype);
  const sorted =
    data instanceof BigInt64Array || data instanceof BigUint64Array
      ? data.toSorted()
      : new Float64Array(data.length).map((_, row) => Number(read(row))).sort();
  const values: Numeric[] = [];
  for (const value of sorted) {
    if (value !== values[values.length - 1]) values.push(value);
    if (Number.isNaN(value)) break;
  }
  function placeOf(value: Numeric): number {
    let [low, high] = [0, values.length - 1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (value <= values[middle]) high = middle;
      else low = middle + 1;
    }
    return low;
  }
  const ids = new Int32Array(data.length).map((_, row) => placeOf(read(row)));
  return { ids: new HostTensor("int32", [ids.length], ids), values };
}

const made = new WeakMap<HostTensor, LabelColumn>();

/** The same for the same column. It costs nothing until a part of it is read. */
export function asLabels(numbers: HostTensor): LabelColumn {
  let numbering: Numbering | undefined;
  let labels: (string | null)[] | undefined;
  const numbered = (): Numbering => {
    numbering ??= numberingOf(numbers);
    return numbering;
  };
  const column = made.get(numbers) ?? {
    get ids() {
      return numbered().ids;
    },
    get count() {
      return numbered().values.length;
    },
    get labels() {
      labels ??= numbered().values.map((value) => (Number.isNaN(value) ? null : String(value)));
      return labels;
    },
  };
  made.set(numbers, column);
  return column;
}
