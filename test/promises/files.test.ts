// What users stored with the release still opens, whole.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { tensor } from "../../packages/opfuse/src/index.js";
import { readTensor, readTensors } from "../../packages/opfuse/src/io.js";
import { tensorsOf } from "./stored.mjs";

const pathOf = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
const contentsOf = (x) => ({ dtype: x.dtype, shape: x.shape, values: x.toArray() });
const tensors = tensorsOf(tensor);

test.each(["all.safetensors", "all.npz"])("%s", async (file) => {
  const read = await readTensors(pathOf(file));
  const names = Object.keys(tensors).filter((name) => name !== "bfloat16" || file !== "all.npz");
  expect(Object.keys(read).sort()).toEqual(names.sort());
  for (const name of names) expect(contentsOf(read[name])).toEqual(contentsOf(tensors[name]));
});

const files = ["npy", "bin"].flatMap((format) =>
  ["float64", "float32", "int64", "bool"].map((name) => [name, format]),
);

test.each([...files, ["scalar", "npy"]])("%s.%s", async (name, format) => {
  const { dtype, shape } = tensors[name];
  const read = await readTensor(pathOf(`${name}.${format}`), format === "bin" ? { dtype, shape } : {});
  expect(contentsOf(read)).toEqual(contentsOf(tensors[name]));
});

// A CSV has no dtypes, so its numbers come back as float64.
test.each([
  ["float64", (x) => x],
  ["vector", (x) => x],
  ["float32", Math.fround],
  ["bool", Boolean],
])("%s.csv", async (name, restore) => {
  const { data } = await readTensor(pathOf(`${name}.csv`));
  expect(Array.from(data, restore)).toEqual(tensors[name].toArray().flat());
});

test("opfuse.config.json", () => {
  const entry = new URL("../../packages/opfuse/dist/index.js", import.meta.url);
  const program = `import("${entry}").then((m) => m.createExecutor()).then((e) => console.log(JSON.stringify(e.backend)))`;
  const backend = JSON.parse(execFileSync(process.execPath, ["-e", program], { cwd: pathOf("") }));
  expect(backend).toMatchObject({ name: "cpu:wasm", description: expect.stringContaining("3 threads") });
});
