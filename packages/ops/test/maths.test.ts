import { readFileSync } from "node:fs";
import { tensor } from "@opfuse/core";
import { describe, expect, test } from "vitest";
import { reference } from "../../backend-reference/src/index.ts";
import * as ops from "../src/index.ts";
import { ERROR_BOUNDS } from "../src/internal.ts";
import { arraysOf, ENGINES, open, primitivesOnly, vector } from "./engines.ts";
import { testMathsOn } from "./maths-cases.ts";
import { expectThrows } from "./support.ts";

// cpu:native has many kernels to build for these, so it is in maths.slow.ts.
describe.each([
  ["reference", ENGINES.reference],
  ["cpu:wasm", ENGINES["cpu:wasm"]],
  ["primitives alone", await open({ backend: primitivesOnly, fallback: reference() })],
])("on %s", (_, executor) => testMathsOn(executor));

test("a backend without the bit ops refuses them, and runs the rest without a fallback", async () => {
  const executor = await open({ backend: primitivesOnly });
  const whole = vector([6], "int32");
  await expect(executor.evaluate(ops.bitwiseAnd(whole, 3))).rejects.toThrow(/bitwiseAnd.*Set fallback/);
  const graphs = [
    ops.remainder(whole, 4),
    ops.pow(whole, 5),
    ops.floor(ops.log2(whole)),
    ops.round(ops.sin(whole)),
  ];
  expect(await arraysOf(executor, graphs)).toEqual([[2], [7776], [2], [-0]]);
});

test("bad operands name the remedy", () => {
  const whole = vector([2], "int32");
  expectThrows(() => ops.pow(whole, -1), "DTYPE", "pow:", "-1", "Cast it to a float");
  expectThrows(() => ops.bitwiseAnd(tensor([1]), 1), "DTYPE", "bitwiseAnd:", "float32", "int32");
  expectThrows(() => ops.bitwiseLeftShift(tensor([true]), true), "DTYPE", "bool");
  expectThrows(() => ops.floor(tensor([true])), "DTYPE", "floor:");
  expectThrows(() => ops.nanToNum(tensor([1]), { nan: "0" }), "CONFIG", "nan must be a number");
  expectThrows(() => ops.arange(1, 4), "CONFIG", "write add(arange(3), 1)");
  expectThrows(() => ops.arange(0, 1, 0.25), "CONFIG", "write mul(arange(4), 0.25)");
});

test("the manual states each bound", () => {
  const manual = readFileSync(new URL("../../../docs/maths.md", import.meta.url), "utf8");
  for (const [op, bounds] of Object.entries(ERROR_BOUNDS))
    expect(manual).toContain(`| \`${op}\` | ${bounds.join(" | ")} |`);
});
