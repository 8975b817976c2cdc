// Loading the modules again is what a second copy in node_modules comes to.
import { expect, test, vi } from "vitest";
import { expectRejects, expectThrows } from "../../core/test/support.ts";
import * as ours from "../src/index.ts";
import { encodeTensors } from "../src/io.ts";

vi.resetModules();
const theirs = await import("../src/index.ts");
const [executor, theirExecutor] = await Promise.all(
  [ours, theirs].map(({ createExecutor }) => createExecutor({ backend: "reference" })),
);
const REMEDY = ["a second copy of @opfuse/core", "npm dedupe"];
const x = ours.tensor([1]);

const foreign = theirs.tensor([1]);
const strangers = {
  "host tensor": foreign,
  "lazy tensor": theirs.exp(foreign),
  "resident tensor": await theirExecutor.evaluate(foreign, { resident: true }),
};
await theirExecutor.compile((a, scalar) => Object.assign(strangers, { scalar }) && a)(foreign, 1);

test.each(Object.entries(strangers))("a foreign %s is named wherever it arrives", async (_, stranger) => {
  const uses = [
    () => ours.mul(x, stranger),
    () => ours.sum(stranger),
    () => ours.concat([x, stranger], 0),
    () => ours.full([1], stranger),
    () => ours.tensor(stranger),
    () => ours.formula("a + 1", { a: stranger }),
    () => ours.formula("a", { a: stranger }),
    () => ours.defineOp({ name: "constant", operands: ["x"], body: () => stranger })(x),
    () => executor.evaluate({ stranger }),
    () => executor.compile((a) => a)(stranger),
    () => encodeTensors({ stranger }, { format: "npz" }),
  ];
  for (const use of uses) await expectRejects((async () => use())(), "DTYPE", ...REMEDY);
});

test("a foreign op says so, with an error that this copy recognises", () => {
  expectThrows(() => x.pipe(theirs.exp), "DTYPE", ...REMEDY);
  expectThrows(() => ours.builtins.with(theirs.exp), "CONFIG", '"exp"', ...REMEDY);
});

test("this copy's objects, and look-alikes, are not called foreign", () => {
  class Tensor {
    dtype = "float32";
    shape = [1];
  }
  expectThrows(() => ours.exp(new Tensor()), "DTYPE", "got a Tensor. Make one with tensor()");
  expectThrows(() => ours.tensor(x), "DTYPE", "is a HostTensor. Use");
  class Narrower extends ours.OpfuseError {}
  expect([new Error("plain"), new ours.OpfuseError("SHAPE", "")].map((e) => e instanceof Narrower)).toEqual([
    false,
    false,
  ]);
  expect(new Error("plain")).not.toBeInstanceOf(ours.OpfuseError);
});
