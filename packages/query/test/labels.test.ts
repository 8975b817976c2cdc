import { tensor } from "@opfuse/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { columnNames, labelsAt, tablesOf } from "../src/internal.js";
import { ask, table } from "./support.js";

// Every size is 3, so that only the graph can tell one axis from another.
const x = await table("day,a,b,c Mon,5,2,9 Tue,1,8,3 Wed,7,4,6");
const [DAYS, NAMES] = ["Mon Tue Wed", "a b c"];
const stocks = await table(
  "ticker,date,price B,2024-03-04,10 A,2024-03-04,100 B,2024-03-05,12 A,2024-03-05,90",
);

describe("names", () => {
  test("each column has one that a formula can write, and no two are the same", () => {
    const columns = [
      "Adj Close",
      "Adj_Close",
      "Change %",
      "Close/Last",
      "52 wk",
      "Größe",
      "%",
      "return",
      "NaN",
      "x",
    ];
    expect([...columnNames(columns, ["x"]).values()].join(" ")).toBe(
      "Adj_Close_ Adj_Close Change Close_Last _52_wk Größe _ return_ NaN_ x_",
    );
  });

  test("x, an input and a constant win over a column, with a warning that gives its other name", async () => {
    const odd = await table("x,k,Infinity,Adj~Close 1,2,3,4 5,6,7,8", { header: true });
    const { results, warnings } = await ask("[sum(x), k, Infinity, Adj_Close]", { x: odd, k: 9 });
    expect(results.map(({ tensor }) => tensor.toArray())).toEqual([36, 9, Infinity, [4, 8]]);
    expect(warnings.map(({ problem }) => /write (\w+)/.exec(problem)[1])).toEqual(["x_", "k_", "Infinity_"]);
    expect(await ask("x_ + k_ + Infinity_", { x: odd, k: 9 })).toMatchObject({
      values: [6, 18],
      warnings: [],
    });
  });

  test("an error says how to write a column that JavaScript has a word for, and what text is good for", async () => {
    await expect(ask("sum(yield)", { x: await table("yield,b 1,2") })).rejects.toThrow(/write yield_/);
    for (const text of ["day * 2", "day", "{ a, day }"])
      await expect(ask(text, { x })).rejects.toThrow(/day holds text.*by: day/);
  });

  test("a column may be named in another case, if only one fits", async () => {
    const shouted = await table("DATE,CLOSE,ab,AB 2024-03-05,1,0,0 2024-03-04,2,0,0", { sortBy: "Date" });
    expect(await ask("Close", { x: shouted })).toMatchObject({ values: [2, 1], warnings: [] });
    await expect(ask("Ab", { x: shouted })).rejects.toThrow(/no input is named "Ab"/);
  });
});

test("numbers label rows as dates, and groups in their own order, with gaps last", async () => {
  const inputs = { x: await table("date,k,v 20240304,10,1 20240305,,2 20240306,9,4 20240307,10,8") };
  expect((await ask("v", inputs)).labels).toEqual(["20240304 20240305 20240306 20240307"]);
  expect(await ask("sum(v, 0, { by: k })", inputs)).toMatchObject({ labels: ["9 10 "], values: [4, 9, 2] });
});

test.each(["grad(sum(a * a), x)", "grad(sum(x * x), { a })"])(
  "%s is refused, where it would be zeros",
  async (text) => {
    await expect(ask(text, { x })).rejects.toThrow(/grad cannot follow x into its column "a"/);
  },
);

test("a number that grad is taken for has a gradient, as precise as the data", async () => {
  const formula = "grad(sum((k * a - b) ** 2), k)";
  // 2 * sum((k * a - b) * a) is 2 * (75 * k - 46).
  expect((await ask(formula, { x, k: 0.1 })).values).toBeCloseTo(-77, 12);
  const { results } = await ask(formula, { a: tensor([1, 2]), b: tensor([0, 1]), k: 2 });
  expect([results[0].tensor.dtype, results[0].tensor.item()]).toEqual(["float32", 16]);
});

test.each([
  ["x * 2 + arange(3)", [DAYS, NAMES]],
  ["cummax(x, 0).indices", [DAYS, NAMES]],
  ["sum(x, 0)", [NAMES]],
  ["sum(x, 1)", [DAYS]],
  ["sum(x, 0, { keepDims: true })", [null, NAMES]],
  ["x - mean(x, 0)", [DAYS, NAMES]],
  ["x - mean(x, 1)", [DAYS, null]],
  ["x - mean(x, 1, { keepDims: true })", [DAYS, NAMES]],
  ["transpose(x, 0, 1)", [NAMES, DAYS]],
  ["x + transpose(x, 0, 1)", [null, null]],
  ["flip(a, 0)", ["Wed Tue Mon"]],
  ["a + flip(a, 0) + a", [null]],
  ["slice(x, 1, { step: 2 })", [DAYS, "a c"]],
  ["select(x, 0, -1)", [NAMES]],
  ["grad(sum(x), x)", [DAYS, NAMES]],
  ["grad(sum(sort(a, 0).values * arange(3)), [a, b])", [DAYS]],
  ["diff(a, 0)", ["Tue Wed"]],
  ["pad(diff(a, 0), 0, { before: 1 })", [DAYS]],
  ["pad(diff(a, 0), 0, { after: 1 })", [null]],
  ["concat([slice(a, 0, { start: 1 }), slice(a, 0, { stop: 1 })], 0)", [null]],
  ["stack([a, b, c], 1)", [DAYS, null]],
  ["reshape(reshape(x, [9]), [3, 3]) + x", [null, null]],
  ["gather(x, 0, cast(x > 4, int32))", [DAYS, NAMES]],
  ["gather(a, 0, tensor([2, 0, 1], { dtype: int32 })) + b", [null]],
  ["rollingMean(x, 0, 2) + shift(x, 1, 1) + ewmMean(x, 0, { span: 2 })", [DAYS, NAMES]],
  ["softmax(x, 1)", [DAYS, NAMES]],
  ["arange(3)", [null]],
  ["other", [null]],
  ["other * a", [DAYS]],
  ["sort(x, 0).values", [null, NAMES]],
  ["sort(a, 0).values + a", [null]],
  ["argsort(x, 1)", [DAYS, null]],
  ["topk(x, 3, 0).values", [null, NAMES]],
  ["rank(x, 0)", [DAYS, NAMES]],
  ["median(x, 0)", [NAMES]],
  ["median(x, 1, { skipNaN: true })", [DAYS]],
  ["quantile(x, [0.1, 0.5, 0.9], 0)", [null, NAMES]],
  ["searchsorted(sort(a, 0).values, b)", [DAYS]],
  ["indexSelect(x, 1, tensor([2, 1, 0], { dtype: int32 }))", [DAYS, null]],
  ["histogram(a, 3, { min: 0, max: 9 })", [null]],
  ["matmul(transpose(x, 0, 1), x)", [NAMES, NAMES]],
  ["matmul(x, other)", [DAYS]],
  ["matmul(other, x)", [NAMES]],
])("the axes of %s", async (text, labels) => {
  expect((await ask(text, { x, other: tensor([1, 2, 3]) })).labels).toEqual(labels);
});

test.each([
  ["price", ["B/2024-03-04 A/2024-03-04 B/2024-03-05 A/2024-03-05"], [10, 100, 12, 90]],
  ["amax(price, 0, { by: ticker })", ["A B"], [100, 12]],
  ["sum(price, 0, { by: date })", ["2024-03-04 2024-03-05"], [110, 102]],
  ["median(price, 0, { by: ticker })", ["A B"], [95, 11]],
  ["median(price, 0, { by: ticker, skipNaN: true })", ["A B"], [95, 11]],
  [
    "quantile(price, [0, 1], 0, { by: ticker })",
    [null, "A B"],
    [
      [90, 10],
      [100, 12],
    ],
  ],
  ["bincount(ticker.ids, ticker.count)", ["A B"], [2, 2]],
  ["sum(price, 0, { by: { ids: 1 - ticker.ids, count: 2 } })", [null], [22, 190]],
  ["sum(price, 0, { by: ticker }) + sum(price, 0, { by: date })", [null], [300, 124]],
  [
    "gather(amax(price, 0, { by: ticker }), 0, ticker.ids)",
    ["B/2024-03-04 A/2024-03-04 B/2024-03-05 A/2024-03-05"],
    [12, 100, 12, 100],
  ],
])("the groups of %s", async (text, labels, values) => {
  expect(await ask(text, { x: stocks })).toMatchObject({ labels, values });
});

test("a lone group keeps its name", async () => {
  const one = await table("ticker,a,b A,1,2 A,3,4");
  expect((await ask("sum(sum(x, 0, { by: ticker }), 1)", { x: one })).labels).toEqual(["A"]);
});

test("two tables share the labels that they agree on", async () => {
  const y = await table("day,c,b,a Mon,1,2,3 Tue,4,5,6 Wed,7,8,9");
  expect((await ask("x + y", { x, y })).labels).toEqual([DAYS, null]);
});

test("after any views, an element's labels name the cell that it came from", async () => {
  // The cell in row r and column c holds 10r + c.
  const cells = await table("row,c0,c1,c2,c3 r0,0,1,2,3 r1,10,11,12,13 r2,20,21,22,23 r3,30,31,32,33");
  const dim = fc.constantFrom(0, -1);
  const view = fc.oneof(
    dim.map((d) => `flip(#, ${d})`),
    dim.map((d) => `unsqueeze(#, ${d})`),
    dim.map((d) => `stack([#, #], ${d})`),
    fc
      .tuple(dim, fc.constantFrom(0, -1, -3), fc.constantFrom(1, 2))
      .map(([d, start, step]) => `slice(#, ${d}, { start: ${start}, step: ${step} })`),
    dim.map((d) => `concat([#, #], ${d})`),
    dim.map((d) => `unsqueeze(select(#, ${d}, -1), 0)`),
    fc.constantFrom("transpose(#, 0, -1)", "reshape(#, [-1, 1])", "unsqueeze(squeeze(#), 0)"),
  );
  let checked = 0;
  const property = fc.asyncProperty(fc.array(view, { maxLength: 4 }), async (views) => {
    const text = views.reduce((inner, outer) => outer.replaceAll("#", inner), "x");
    const [{ tensor, labels }] = (await ask(text, { x: cells })).results;
    for (const [dim, axis] of labels.entries()) {
      const stride = tensor.shape.slice(dim + 1).reduce((a, b) => a * b, 1);
      for (const [index, value] of axis ? tensor.data.entries() : []) {
        const [label] = labelsAt(axis, Math.floor(index / stride) % axis.size);
        expect([`r${Math.floor(value / 10)}`, `c${value % 10}`], text).toContain(label);
        checked++;
      }
    }
  });
  await fc.assert(property, { seed: 17, numRuns: 300 });
  expect(checked).toBeGreaterThan(2000);
});

test("results with the same rows make one table, whose columns' names differ", async () => {
  const { results } = await ask(
    "{ day: a, twice: slice(x, 1, { start: 1 }) * 2, total: sum(x, 0), n: arange(3) }",
    { x },
  );
  const spelled = tablesOf(results).map((each) =>
    each.columns().map(([name, column]) => `${name}: ${column.toArray?.() ?? column}`),
  );
  expect(spelled).toEqual([
    ["day: Mon,Tue,Wed", "day_: 5,1,7", "twice b: 4,16,8", "twice c: 18,6,12"],
    ["column: a,b,c", "total: 13,14,18"],
    ["n: 0,1,2"],
  ]);
});
