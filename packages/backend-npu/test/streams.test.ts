import { tensor } from "@opfuse/core";
import { amin, argmax, cummax, div, mean, sub } from "@opfuse/ops";
import { expect, test } from "vitest";
import { install, near, open, useStandin, WITHOUT_COMPILER } from "./standin.js";

useStandin();

test("a graph that the card runs also streams, with no fallback", async () => {
  install(WITHOUT_COMPILER);
  const stream = (await open()).stream((price) => {
    const fall = sub(div(price, cummax(price, 0).values), 1);
    return [fall, amin(fall, 0), mean(price, 0), argmax(price, 0)];
  });
  const pushed = async (...prices) => (await stream.push(tensor(prices))).flatMap(({ data }) => [...data]);
  expect(await pushed(4, 8, 6)).toEqual(near([0, 0, -0.25, -0.25, 6, 1]));
  expect(await pushed(2)).toEqual(near([-0.75, -0.75, 5, 1]));
  expect(await pushed(4, 10, 5, 9, 6)).toEqual(near([-0.5, 0, -0.5, -0.1, -0.4, -0.75, 6, 5]));
});
