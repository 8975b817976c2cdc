// Without its indices, a running extreme is combined by the processor's own maximum or minimum.
import { tensor } from "@opfuse/core";
import { cummax, cummin, transpose } from "@opfuse/ops";
import { describe, expect, test } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { diceFor } from "./drawn-layouts.mjs";
import { open } from "./support.js";

const SCANS = [
  ["cummax", cummax, (best, next) => next >= best],
  ["cummin", cummin, (best, next) => next <= best],
];

describe.each(CPU_ENGINES)("on cpu:%s", (engine) => {
  test.each(SCANS)("%s takes the later zero of a tie, and keeps a NaN", async (name, scan, reaches) => {
    const [executor, dice] = [await open({ engine }), diceFor(name)];
    const behind = reaches(0, -1) ? 1 : -1;
    const draw = () => (dice.below(200) ? dice.pick([0, -0, behind, behind * Infinity]) : Number.NaN);
    const rows = Array.from({ length: 37 }, () => Array.from({ length: 131 }, draw));
    const expected = rows.map((row) => {
      let best = row[0];
      return row.map((next) => {
        if (reaches(best, next) || Number.isNaN(next)) best = next;
        return best;
      });
    });
    for (const dtype of ["float32", "float64"]) {
      const x = tensor(rows, { dtype });
      const columns = await executor.evaluate(transpose(x, 0, 1));
      for (const values of [scan(x, 1).values, transpose(scan(columns, 0).values, 0, 1)])
        expect((await executor.evaluate(values)).toArray()).toEqual(expected);
    }
  });
});
