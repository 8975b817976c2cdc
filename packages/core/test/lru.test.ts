import { expect, test } from "vitest";
import { LRUCache } from "../src/lru.js";

function cacheOf(bounds) {
  const disposed = [];
  const cache = new LRUCache({
    ...bounds,
    sizeCalculation: ({ size }) => size,
    dispose: ({ name }) => disposed.push(name),
  });
  const put = (name, size = 1) => cache.set(name[0], { name, size });
  return { cache, put, disposed, held: () => [..."abcde"].filter((key) => cache.has(key)).join("") };
}

test("the entry that goes is the one that was least recently read or written", () => {
  const { cache, put, disposed, held } = cacheOf({ max: 3 });
  for (const name of "abc") put(name);
  expect([cache.get("a").name, cache.has("b"), cache.get("e")]).toEqual(["a", true, undefined]);
  put("d");
  cache.set("c", cache.get("c"));
  put("e");
  expect([held(), disposed]).toEqual(["cde", ["b", "a"]]);
});

test("sizes are bounded in sum, and a value too large alone evicts nothing", () => {
  const { put, held } = cacheOf({ max: 9, maxSize: 10 });
  for (const name of "abc") put(name, 3);
  put("d", 11);
  expect(held()).toBe("abc");
  put("d", 7);
  expect(held()).toBe("cd");
});

test("a value that is replaced, deleted or cleared is disposed once, and frees its size", () => {
  const { cache, put, disposed, held } = cacheOf({ max: 9, maxSize: 3 });
  for (const name of ["a1", "b", "c", "a2"]) put(name);
  cache.delete("b");
  cache.delete("b");
  cache.clear();
  for (const name of "cde") put(name);
  expect([held(), disposed]).toEqual(["cde", ["a1", "b", "c", "a2"]]);
});
