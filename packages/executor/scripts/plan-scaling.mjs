// Checks that planning takes time linear in the nodes. Build first.
import { tensor } from "@opfuse/core";
import { add, concat, cumsum, flip, mul, sum } from "@opfuse/ops";
import { reference } from "../../backend-reference/dist/index.js";
import { createExecutor } from "../dist/index.js";

const SIZES = [10_000, 100_000];
/** A quadratic pass would show as 10. Larger heaps alone cost up to about 2. */
const MAX_SLOWDOWN = 4;

const x = tensor([1, 2, 3]);
const fan = (count) => Array.from({ length: count }, (_, index) => mul(x, index));
const repeat = (count, step) => Array.from({ length: count }).reduce(step, x);

const GRAPHS = {
  chain: (nodes) => repeat(nodes, (y) => mul(y, -1)),
  diamonds: (nodes) => repeat(nodes / 4, (y) => add(add(mul(y, 2), mul(y, 3)), y)),
  "fan out": fan,
  "fan in": (nodes) => concat(fan(nodes), 0),
  views: (nodes) => repeat(nodes / 2, (y) => flip(mul(y, 2), 0)),
  folds: (nodes) => repeat(nodes / 4, (y) => add(cumsum(y, 0), sum(y, 0, { keepDims: true }))),
};

const fusing = {
  name: "planning only",
  open: async () => ({
    ...(await reference().open()),
    standsAlone: undefined,
    limits: { bufferBytes: 2 ** 30, totalBytes: 2 ** 30, operands: 32, cost: 512 },
  }),
};

async function microsecondsPerNode(makeGraph, nodes) {
  const [executor, tree] = [await createExecutor({ backend: fusing }), makeGraph(nodes)];
  const start = process.cpuUsage();
  executor.explain(tree);
  return process.cpuUsage(start).user / nodes;
}

for (const [name, makeGraph] of Object.entries(GRAPHS)) {
  await microsecondsPerNode(makeGraph, SIZES[0]);
  const times = [];
  for (const nodes of SIZES) times.push(await microsecondsPerNode(makeGraph, nodes));
  console.log(
    `${name}: ${times.map((time, at) => `${time.toFixed(0)} µs a node at ${SIZES[at]}`).join(", ")}`,
  );
  if (times[1] > MAX_SLOWDOWN * times[0]) process.exitCode = 1;
}
