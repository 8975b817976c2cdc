// Lines of many kinds and layouts, and what JavaScript's own stable sort says about them.
import { tensor } from "@opfuse/core";
import * as ops from "@opfuse/ops";

export const ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
};

export function randomFrom(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

const pick = (list, random) => list[Math.floor(random() * list.length)];
const SPECIALS = [Number.NaN, -Number.NaN, 0, -0, Infinity, -Infinity, 5e-324, -1e-45, 1, -1];

/** Each gives element `at` of a line, as a number that the dtype then rounds or wraps, or as the bits of a double. */
export const PATTERNS = {
  normal: (_at, _length, random) => 1e6 * Math.sqrt(-2 * Math.log(random())) * Math.cos(7 * random()),
  sorted: (at) => at - 50,
  reversed: (at) => 50 - at,
  constant: () => -7,
  "few-valued": (_at, _length, random) => pick([-3, 1, 2, 1e9], random),
  "organ-pipe": (at, length) => Math.min(at, length - at),
  sawtooth: (at) => at % 16,
  geometric: (_at, _length, random) => 2 ** (62 * random() ** 3),
  rounded: (_at, _length, random) => Math.round(40 * (random() - random())) / 4,
  special: (_at, _length, random) => (random() < 0.5 ? pick(SPECIALS, random) : random() - 0.5),
  "prices with gaps": (_at, _length, random) => (random() < 0.1 ? Number.NaN : 90 + 20 * random()),
  "rarely finite": (_at, _length, random) =>
    random() < 1e-4 ? random() : pick([Number.NaN, Infinity, -Infinity], random),
  "all but equal": (_at, _length, random) => pick([1, -3], random) + 2 ** -51 * Math.floor(1e5 * random()),
  "any bits": (_at, _length, random) =>
    BigInt(random() * 2 ** 32) * 0x1_0000_0000n + BigInt(random() * 2 ** 32),
  extreme: (_at, _length, random) => pick([0n, 1n, -1n, -2n, 2n ** 63n, 2n ** 63n - 1n], random),
};

export function drawLine(dtype, pattern, length, random) {
  const line = new ARRAYS[dtype](length);
  const width = 8 * line.BYTES_PER_ELEMENT;
  const bits = new ARRAYS[`int${width}`](line.buffer);
  for (let at = 0; at < length; at++) {
    const item = PATTERNS[pattern](at, length, random);
    if (typeof item === "bigint")
      bits[at] = width === 64 ? item : Number(BigInt.asIntN(width, item >> BigInt(64 - width)));
    else if (dtype.endsWith("int64")) line[at] = Number.isFinite(item) ? BigInt(Math.trunc(item)) : 0n;
    else line[at] = item;
  }
  return line;
}

/** Lines along axis 1 of [outer, length, inner]. A `strided` tensor lies backwards in memory, with gaps. */
function drawLines({ dtype, patterns, shape, strided }, random) {
  const [outer, length, inner] = shape;
  const lines = Array.from({ length: outer * inner }, (_, line) =>
    drawLine(dtype, patterns[line % patterns.length], length, random),
  );
  const step = strided ? 2 : 1;
  const data = new ARRAYS[dtype](outer * length * inner * step);
  for (const [line, items] of lines.entries()) {
    const first = Math.floor(line / inner) * length * step * inner + (line % inner);
    for (let at = 0; at < length; at++)
      data[first + (strided ? 2 * (length - at) - 1 : at) * inner] = items[at];
  }
  const whole = tensor(data, { shape: [outer, length * step, inner] });
  return { lines, x: strided ? ops.slice(ops.flip(whole, 1), 1, { step: 2 }) : whole };
}

const isNaNItem = (item) => Number.isNaN(item);
const compare = (a, b) => (a < b ? -1 : a > b ? 1 : isNaNItem(a) - isNaNItem(b));
const orderOf = (line, descending) =>
  [...line.keys()].sort((a, b) => (descending ? compare(line[b], line[a]) : compare(line[a], line[b])));
const sortedLine = (line) => orderOf(line).map((at) => line[at]);

function ranksOf(line, method, descending) {
  const order = orderOf(line, descending).filter((at) => !isNaNItem(line[at]));
  const ranks = new Array(line.length).fill(Number.NaN);
  for (let first = 0, end = 0, dense = 1; first < order.length; first = end, dense++) {
    while (end < order.length && compare(line[order[first]], line[order[end]]) === 0) end++;
    for (let at = first; at < end; at++)
      ranks[order[at]] = { average: (first + 1 + end) / 2, min: first + 1, max: end, first: at + 1, dense }[
        method
      ];
  }
  return ranks;
}

function countBefore(sorted, value, right) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (compare(sorted[middle], value) < (right ? 1 : 0)) low = middle + 1;
    else high = middle;
  }
  return low;
}

function sortChecks(build, wanted, descending, kept) {
  const orders = new Map();
  function indices(line) {
    if (!orders.has(line)) orders.set(line, orderOf(line, descending).slice(0, kept));
    return orders.get(line);
  }
  const expected = { indices, values: (line) => indices(line).map((at) => line[at]) };
  return wanted.map((name) => [build[name], expected[name]]);
}

function lowerQuantiles(items, { qs, skipNaN }) {
  const sorted = sortedLine(items).filter((item) => !skipNaN || !isNaNItem(item));
  const isUnknown = sorted.length === 0 || isNaNItem(sorted.at(-1));
  return qs.map((q) => (isUnknown ? Number.NaN : sorted[Math.floor(q * (sorted.length - 1))] + 0));
}

/** Each gives the id at a position. The skewed ones make groups of every size, and leave some empty. */
export const GROUPINGS = {
  "in turn": (at, _length, count) => at % count,
  "in order": (at, length, count) => Math.floor(count * (at / length) ** 3),
  "in order but for the last": (at, length, count) => Math.floor((count * ((at + 1) % length)) / length),
  skewed: (_at, _length, count, random) => Math.floor((count + 1) ** random()) - 1,
};

function drawGroups(length, { groups: count = 3, grouping = "skewed", strided }) {
  const random = randomFrom(count);
  const ids = Int32Array.from({ length }, (_, at) => GROUPINGS[grouping](at, length, count, random));
  return { ids, by: { ids: strided ? ops.flip(tensor(ids.toReversed()), 0) : tensor(ids), count } };
}

/** Each gives its results, with the function that says what each line of them should be. */
export const ROUTINES = {
  sort: (x, { wanted, descending }) => sortChecks(ops.sort(x, 1, { descending }), wanted, descending),
  topk: (x, { wanted, descending, k }) =>
    sortChecks(ops.topk(x, k, 1, { largest: descending }), wanted, descending, k),
  rank: (x, { method, descending, ranks }) => [
    [ops.rank(x, 1, { method, descending, dtype: ranks }), (line) => ranksOf(line, method, descending)],
  ],
  select(x, { qs, skipNaN }) {
    const found = ops.permute(ops.quantile(x, qs, 1, { interpolation: "lower", skipNaN }), [1, 0, 2]);
    // Either zero will do.
    return [[ops.add(found, 0), (line) => lowerQuantiles(line, { qs, skipNaN })]];
  },
  sortIds(x, options) {
    const { ids, by } = drawGroups(x.shape[1], options);
    function expected(line) {
      const latest = new Map();
      return Array.from(ids, (id, at) => {
        const pair = [latest.get(id) ?? Number.NaN, line[at]];
        latest.set(id, line[at]);
        return Math.max(...pair) + 0;
      });
    }
    return [[ops.add(ops.rollingMax(x, 1, 2, { by }), 0), expected]];
  },
  selectBy(x, { qs, skipNaN, ...options }) {
    const [outer, length, inner] = x.shape;
    const { ids, by } = drawGroups(length, options);
    const found = ops.permute(ops.quantile(x, qs, 1, { interpolation: "lower", skipNaN, by }), [1, 2, 0, 3]);
    function expected(line) {
      const groups = Array.from({ length: by.count }, () => []);
      for (const [at, id] of ids.entries()) groups[id].push(line[at]);
      return groups.flatMap((group) => lowerQuantiles(group, { qs, skipNaN }));
    }
    return [[ops.add(ops.reshape(found, [outer, -1, inner]), 0), expected]];
  },
  searchsorted(x, { right, k }) {
    const rows = ops.permute(x, [0, 2, 1]);
    const places = ops.searchsorted(ops.sort(ops.slice(rows, 2, { stop: k }), 2).values, rows, { right });
    const expected = (line) => {
      const sorted = sortedLine(line.slice(0, k));
      return Array.from(line, (value) => countBefore(sorted, value, right));
    };
    return [[ops.permute(places, [0, 2, 1]), expected]];
  },
};

/** Throws at the first element that is wrong. */
export async function checkOrder(executor, routine, options, seed = 1) {
  const { lines, x } = drawLines(options, randomFrom(seed));
  const checks = ROUTINES[routine](x, options);
  const results = await executor.evaluate(checks.map(([result]) => result));
  for (const [output, { data, shape }] of results.entries()) {
    const [, length, inner] = shape;
    for (const [line, items] of lines.entries()) {
      const expected = checks[output][1](items);
      const first = Math.floor(line / inner) * length * inner + (line % inner);
      const at = expected.findIndex((item, at) => !Object.is(item, data[first + at * inner]));
      if (at < 0 && expected.length === length) continue;
      const found = `${data[first + at * inner]} for ${expected[at]}`;
      throw new Error(
        `${routine} ${JSON.stringify(options)} ${seed}: output ${output}, line ${line}, at ${at}: ${found}`,
      );
    }
  }
}

/** Options for any routine, on about so many elements. */
export function drawOptions(routine, elements, random) {
  const sizeUpTo = (limit) => Math.floor((limit + 1) ** random());
  const nearPower = 2 ** Math.floor(Math.log2(elements) * random()) + pick([-1, 0, 1], random);
  const length = Math.max(
    pick([sizeUpTo(elements), nearPower, elements - sizeUpTo(elements / 2)], random),
    1,
  );
  const inner = random() < 0.5 ? 1 : sizeUpTo(elements / length);
  const names = Object.keys(PATTERNS);
  return {
    dtype: pick(
      /^(select|sortIds)/.test(routine) || random() < 0.4 ? ["float32", "float64"] : Object.keys(ARRAYS),
      random,
    ),
    patterns: [0, 1, 2].map(() => pick(names, random)),
    shape: [sizeUpTo(elements / length / inner), length, inner],
    strided: random() < 0.3,
    wanted: pick([["values"], ["indices"], ["values", "indices"]], random),
    descending: random() < 0.5,
    k: sizeUpTo(length),
    method: pick(["average", "min", "max", "first", "dense"], random),
    ranks: pick(["float32", "float64"], random),
    qs: Array.from({ length: pick([1, 1, 2, 5, 80], random) }, () =>
      pick([0, 1, random(), random(), random()], random),
    ),
    skipNaN: random() < 0.5,
    right: random() < 0.5,
    groups: sizeUpTo(Math.ceil(length / 8)),
    grouping: pick(Object.keys(GROUPINGS), random),
  };
}

export async function checkDrawnOrders(executor, routine, { seed, runs, elements, ...fixed }) {
  const random = randomFrom(seed);
  for (let run = 0; run < runs; run++)
    await checkOrder(executor, routine, { ...drawOptions(routine, elements, random), ...fixed }, seed + run);
}
