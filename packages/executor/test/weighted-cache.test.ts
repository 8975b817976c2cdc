import { expect, test } from "vitest";
import { weightedCache } from "../src/planning/weighted-cache.js";

test.each([
  ["the least recently used go first", "a3 b3 c3 a d4", "acd"],
  ["as many go as must", "a3 b3 c3 d9", "d"],
  ["a value too heavy alone evicts nothing", "a3 b3 c11", "ab"],
  ["nor does it leave its key's old value", "a3 b3 b11", "a"],
  ["a replaced value frees its weight", "a5 b5 b5 b5", "ab"],
  ["so does one evicted by count", "a7 b1 c1 d1 d8", "bcd"],
  ["and so does clearing", "a9 ! b5 c5", "bc"],
])("%s", (_, steps, held) => {
  const cache = weightedCache({ max: 3, maxWeight: 10 }, Number);
  for (const step of steps.split(" ")) {
    if (step === "!") cache.clear();
    else if (step.length === 1) cache.get(step);
    else cache.set(step[0], step.slice(1));
  }
  expect([..."abcd"].filter(cache.get).join("")).toBe(held);
});
