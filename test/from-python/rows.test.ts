// Each row of docs/from-python.md, against what its Python gave. After changing one, run write_fixtures.py.
import { expect, test } from "vitest";
import { createExecutor, formula, tensor } from "../../packages/opfuse/src/index.js";
import { read } from "../support/examples.js";
import { inputs, results } from "./fixtures/results.json";

const valuesOf = ({ data }) => data.split(" ").map(Number);
const scope = Object.fromEntries(
  Object.entries(inputs).map(([name, input]) => {
    const Elements = "gik".includes(name) ? Int32Array : Float64Array;
    return [name, tensor(Elements.from(valuesOf(input)), { shape: input.shape })];
  }),
);
scope.g = { ids: scope.g, count: 3 };

const rows = [...read("docs/from-python.md").matchAll(/^\| `(.+?)` \| `(.+)` \|$/gm)];
const executor = await createExecutor({ backend: "reference" });

test("the page and the fixture have the same rows", () => {
  expect(rows.map(([, python]) => python)).toEqual(Object.keys(results));
});

test.each(rows.map((row) => row.slice(1)))("%s is %s", async (python, text) => {
  const { shape, data } = await executor.evaluate(formula(text, scope));
  expect(shape).toEqual(results[python].shape);
  expect(Array.from(data, Number)).toEqual(
    valuesOf(results[python]).map((value) => (Number.isNaN(value) ? value : expect.closeTo(value, 9))),
  );
});
