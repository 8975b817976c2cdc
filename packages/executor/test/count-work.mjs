// Prints the work per node of planning a graph at several sizes, with the built packages. Work is counted, not timed:
// it is the blocks of JavaScript that ran, plus the elements that built-in functions may have gone through.
// Usage: node count-work.mjs GRAPH BACKEND NODES...
import { Session } from "node:inspector/promises";
import { reference } from "@opfuse/backend-reference";
import { tensor } from "@opfuse/core";
import { add, concat, cumsum, flip, mul, sum } from "@opfuse/ops";

const x = tensor([1, 2, 3]);
const repeat = (count, step) => Array.from({ length: count }).reduce(step, x);

const GRAPHS = {
  chain: (nodes) => repeat(nodes, (y) => mul(y, -1)),
  diamonds: (nodes) => repeat(nodes / 4, (y) => add(add(mul(y, 2), mul(y, 3)), y)),
  fans(nodes) {
    const branches = Array.from({ length: nodes }, (_, index) => mul(x, index));
    return [branches, concat(branches, 0)];
  },
  views: (nodes) => repeat(nodes / 2, (y) => flip(mul(y, 2), 0)),
  folds: (nodes) => repeat(nodes / 4, (y) => add(cumsum(y, 0), sum(y, 0, { keepDims: true }))),
};

/** Each is a backend's `supports`. All but the first make planning quadratic, to show that the count sees it. */
const supportsOf = (seen) => ({
  linear: () => true,
  loop(node) {
    for (let index = 0; index < seen.length; index++) if (seen[index] === node) return true;
    return seen.push(node) > 0;
  },
  includes: (node) => seen.includes(node) || seen.push(node) > 0,
  spread: (node) => seen.push(node) === [...seen].length,
});

let elements = 0;

/** A built-in that calls back for each element needs no charge, since the callback's blocks are counted. */
function charge(owner, names, sizeOf) {
  for (const name of names) {
    const original = owner[name];
    owner[name] = function (...args) {
      const result = original.apply(this, args);
      elements += sizeOf(this, result);
      return result;
    };
  }
}

const SCANNING = "includes indexOf lastIndexOf shift unshift splice reverse fill join keys values entries";
const COPYING = "slice concat flat flatMap with toReversed toSpliced toSorted";
const ITERATING = [Symbol.iterator, "keys", "values", "entries"];
charge(Array.prototype, [Symbol.iterator, ...SCANNING.split(" ")], (array) => array.length);
charge(Array.prototype, COPYING.split(" "), (_, copy) => copy.length);
charge(Map.prototype, ITERATING, (map) => map.size);
charge(Set.prototype, ITERATING, (set) => set.size);
charge(Object, ["keys", "values", "entries"], (_, list) => list.length);
charge(JSON, ["stringify"], (_, text) => text?.length ?? 0);

const session = new Session();
session.connect();
await session.post("Profiler.enable");
await session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });

/** Since the last call. Only code compiled after coverage began counts its blocks, hence the late import below. */
async function takeWork() {
  const { result } = await session.post("Profiler.takePreciseCoverage");
  const ranges = result.flatMap(({ functions }) => functions).flatMap(({ ranges }) => ranges);
  const work = ranges.reduce((total, { count }) => total + count, elements);
  elements = 0;
  return work;
}

const { createExecutor } = await import("../dist/index.js");
const [graph, backend, ...sizes] = process.argv.slice(2);
const workPerNode = [];
for (const nodes of sizes.map(Number)) {
  const open = async () => ({
    ...(await reference().open()),
    supports: supportsOf([])[backend],
    standsAlone: undefined,
    limits: { bufferBytes: 2 ** 30, totalBytes: 2 ** 30, operands: 32, cost: 512 },
  });
  const [executor, tree] = [await createExecutor({ backend: { name: backend, open } }), GRAPHS[graph](nodes)];
  await takeWork();
  executor.explain(tree);
  workPerNode.push((await takeWork()) / nodes);
}
console.log(JSON.stringify(workPerNode));
