import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tensor } from "@opfuse/core";
import { readTensor, readTensors, writeTensors } from "@opfuse/io";
import { describe, expect, test } from "vitest";
import { json, opfuse } from "./support.js";

await writeTensors("prices.npy", tensor([3, 1, 4, 1, 5]));
await writeTensors("model.safetensors", { "a:w": tensor([1, 2]), bias: tensor([10, 20]) });
writeFileSync("prices.csv", "day;open;close\r\nMon;1,5;2\r\nTue;;8\r\n");
writeFileSync("total.csv", "name,a\np,1\nq,2\nTotal,3\n");
writeFileSync("titled.csv", "Prices\nopen,close\n1,2\n3,4\n");
writeFileSync("data.bin", Int16Array.of(1, 2, 3, 4));

describe("run", () => {
  test("writes a file", async () => {
    const ran = await opfuse(["run", "cummax(x, 0).values", "x=prices.npy", "--out", "peaks.npy"]);
    expect(ran).toMatchObject({ status: 0, stderr: "", stdout: expect.stringContaining("Wrote peaks.npy") });
    expect((await readTensor("peaks.npy")).toArray()).toEqual([3, 3, 4, 4, 5]);
  });

  test("writes several results under their names", async () => {
    await opfuse("run cummax(x,0) prices.npy -o both.csv");
    expect(readFileSync("both.csv", "utf8")).toBe("values,indices\n3,0\n3,0\n4,2\n4,2\n5,4\n");
    await opfuse("run {peak:cummax(x,0),rest:[-x]} prices.npy -o all.npz");
    expect(Object.keys(await readTensors("all.npz"))).toEqual(["peak.values", "peak.indices", "rest.arr_0"]);
  });

  test("prints a summary", async () => {
    const { stdout } = await opfuse("run {all:x/3,big:reshape(arange(24),[12,2]),one:any(x>7)} x=prices.csv");
    expect(stdout.split("\n").slice(0, -2)).toEqual([
      "x: float64 [2, 2]",
      "all: float64 [2, 2]  min 0.5  max 2.666667  mean 1.277778  NaN 1",
      "       open      close",
      "  Mon   0.5  0.6666667",
      "  Tue   NaN   2.666667",
      "big: int32 [12, 2]  min 0  max 23  mean 11.5",
      "   [0]   0   1",
      "   [1]   2   3",
      "   [2]   4   5",
      "   [3]   6   7",
      "         …   …",
      "   [8]  16  17",
      "   [9]  18  19",
      "  [10]  20  21",
      "  [11]  22  23",
      "one: bool [] = true",
    ]);
  });

  test.each([
    ["w*k+b w=model.safetensors:a:w b=model.safetensors:bias k=0.5", [10.5, 21]],
    ["x x=prices.csv:open", [1.5, "NaN"]],
    ["x x=prices.csv --columns close", [2, 8]],
    ["sum(x,0)+y x=titled.csv y=prices.csv:close --skip-rows x=1", [6, 14]],
    ["sum(x,1) x=data.bin --dtype int16 --shape 2x2", [3, 7]],
    ["sum(x)+sum(y) x=data.bin y=data.bin --dtype y=int32 --dtype int8", 10 + 4 + 6 * 65536],
    ["tensor([9007199254740993n])", ["9007199254740993"]],
    ["-- -x x=2", -2],
  ])("--json run %s", async (args, values) => {
    expect(await json(`run ${args}`)).toMatchObject({
      status: 0,
      backend: "reference",
      results: [{ values }],
    });
  });

  test.each(
    Object.entries({
      float16: "fp16 FP16 f16 half torch.half <f2",
      bfloat16: "bf16 BF16 torch.bfloat16",
      float32: "fp32 f32 single np.float32",
      float64: "fp64 f64 double",
      int16: "i16",
      uint64: "u64",
      int8: "INT8 |i1",
    }),
  )("--dtype %s may be spelt %s", async (dtype, spellings) => {
    for (const spelling of spellings.split(" "))
      expect((await json(`run x data.bin --dtype ${spelling}`)).inputs, spelling).toMatchObject([{ dtype }]);
  });

  test("shows progress on a terminal, and clears it", async () => {
    const { stderr } = await opfuse("run x prices.npy -o copy.npy", { isTTY: true });
    expect(stderr).toMatch(/Reading prices\.npy.*Running on reference.*Writing copy\.npy/s);
    expect(stderr.endsWith("\r\x1b[K")).toBe(true);
  });
});

test("explain gives kernels and bytes moved, and the source on request", async () => {
  const args = "explain exp(x)*2 prices.npy --backend cpu:wasm";
  const fused = await json(args);
  expect(fused).toMatchObject({ bytesMoved: 40, kernels: [{ ops: ["exp", "mul"] }] });
  expect(fused.kernels[0].source).toBeUndefined();
  expect(await json(`${args} --no-fuse`)).toMatchObject({ bytesMoved: 80, kernels: [{}, {}] });

  const { source } = (await json(`${args} --source`)).kernels[0];
  expect((await opfuse(`${args} --source`)).stdout).toContain(
    `40 B moved in all\n\n--- kernel 1 ---\n${source.trimEnd()}`,
  );
});

describe("compare", async () => {
  const want = Float32Array.of(1, 100, Number.NaN, -Infinity, 0, 2);
  const got = want.slice();
  new Int32Array(got.buffer)[0] -= 3;
  new Int32Array(got.buffer)[1] += 2;
  got[4] = -0;
  writeFileSync("got.bin", got);
  writeFileSync("want.bin", want);
  await writeTensors("want.npy", tensor(want, { shape: [3, 2] }));

  test("reports the count, the worst mismatch and the ULP error", async () => {
    expect(await json("compare got.bin want.npy")).toMatchObject({
      status: 1,
      match: false,
      mismatches: 2,
      first: { position: [0, 0], ulp: 3 },
      worst: { position: [0, 1], got: 100 + 2 ** -16, want: 100, error: 2 ** -16, ulp: 2 },
      maxUlp: 3,
      maxRelativeError: 3 * 2 ** -24,
    });
    expect((await opfuse("compare got.bin want.npy")).stdout).toMatch(
      /MISMATCH: 2 of 6 elements differ \(exact\)\nworst at \[0, 1\]: got 100.0000152\d+, want 100, .*\(2 ULP\)/,
    );
  });

  test.each([
    ["want.npy want.bin", 0],
    ["got.bin want.npy --ulp 3", 0],
    ["got.bin want.npy --ulp 2", 1],
    ["got.bin want.npy --atol 1e-6", 1],
    ["got.bin want.bin --dtype got=float32 --rtol 2e-7", 0],
    ["got.bin want.npy --rtol 1e-7", 2],
  ])("%s finds %i", async (args, mismatches) => {
    expect(await json(`compare ${args}`)).toMatchObject({ status: Math.sign(mismatches), mismatches });
  });

  test.each([
    [tensor([2n ** 62n + 1n]), tensor([2n ** 62n]), 1],
    [tensor([1 + 2 ** -52], { dtype: "float64" }), tensor([1 - 2 ** -53], { dtype: "float64" }), 2],
    [tensor([-(2 ** -149)]), tensor([2 ** -148]), 3],
    [tensor([1], { dtype: "float16" }), tensor([1 + 2 ** -12]), 0.25],
    [tensor([2], { dtype: "bfloat16" }), tensor([1n]), 128],
    [tensor([Number.NaN]), tensor([1]), "Infinity"],
    [tensor([1]), tensor([Infinity]), "Infinity"],
  ])("counts ULP in case %#", async (a, b, maxUlp) => {
    await writeTensors("pair.safetensors", { a, b });
    const pair = "compare pair.safetensors:a pair.safetensors:b";
    expect(await json(pair)).toMatchObject({ status: 1, maxUlp });
    expect((await opfuse(`${pair} --rtol 9`)).status).toBe(maxUlp === "Infinity" ? 1 : 0);
  });

  test("values within the tolerance still count as differing", async () => {
    const args = "compare got.bin want.npy --ulp 3";
    expect(await json(args)).toMatchObject({ match: true, differing: 2, mismatches: 0 });
    expect((await opfuse(args)).stdout).toContain(
      "\nMATCH: 2 of 6 elements differ, 0 beyond the tolerance (ulp 3)\n",
    );
  });

  test.each([
    ["0.07", true],
    ["7%", true],
    ["0.7%", false],
    ["0.0699", false],
  ])("with 7 wrong of 100, --max-mismatch %s gives %s", async (share, match) => {
    const ones = (count) => tensor(new Int8Array(100).fill(1, 0, count));
    await writeTensors("share.npz", { a: ones(7), b: ones(0) });
    const args = `compare share.npz:a share.npz:b --max-mismatch ${share}`;
    expect(await json(args)).toMatchObject({ status: match ? 0 : 1, match, mismatches: 7 });
    expect((await opfuse(args)).stdout).toMatch(
      /7 of 100 elements differ \(exact\): 7%, where .*% is allowed/,
    );
  });

  test.each([
    ["float16", Uint16Array.of(0x7e00, 0, 0x7e00), Uint16Array.of(0x7e00, 0x8000, 0x7e01), "0x8000"],
    ["float32", Int32Array.of(-1, 0, -1), Int32Array.of(-1, 2 ** 31, -2), "0x80000000"],
    ["float64", BigInt64Array.of(-1n, 0n, -1n), BigInt64Array.of(-1n, 2n ** 63n, -2n), "0x8000000000000000"],
  ])("--bitwise tells the zeros and NaNs of %s apart", async (dtype, a, b, minusZero) => {
    writeFileSync("a.bin", a);
    writeFileSync("b.bin", b);
    const args = `compare a.bin b.bin --dtype ${dtype}`;
    expect(await json(args)).toMatchObject({ status: 0, differing: 0 });
    expect(await json(`${args} --bitwise`)).toMatchObject({
      status: 1,
      mismatches: 2,
      maxRelativeError: 0,
      first: { position: [1], bits: { want: minusZero } },
    });
  });

  test("--bitwise needs one dtype", async () => {
    await writeTensors("zeros.npz", { a: tensor([0]), b: tensor([0], { dtype: "int32" }) });
    expect((await opfuse("compare zeros.npz:a zeros.npz:a --bitwise")).status).toBe(0);
    expect(await opfuse("compare zeros.npz:a zeros.npz:b --bitwise")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("the dtypes differ"),
    });
  });

  test("archives are compared name by name, in any order and either format", async () => {
    const [w, b] = [tensor([1, 2]), tensor([3])];
    await writeTensors("golden.safetensors", { w, b });
    const against = async (tensors, flags = "") => {
      await writeTensors("ours.npz", tensors);
      return json(`compare ours.npz golden.safetensors ${flags}`.trim());
    };
    expect(await against({ b, w })).toMatchObject({ status: 0, match: true, tensors: [{}, {}] });
    expect(await against({ w })).toMatchObject({ status: 1, onlyInGot: [], onlyInWant: ["b"] });
    expect(await against({ w, b, more: b })).toMatchObject({ status: 1, onlyInGot: ["more"] });
    expect(await against({ w, b: tensor([3.5]) }, "--atol 0.5")).toMatchObject({ status: 0 });
    const { status, tensors } = await against({ w, b: tensor([3.5]) });
    expect([status, tensors.filter(({ match }) => !match)]).toMatchObject([
      1,
      [{ name: "b", maxError: 0.5 }],
    ]);
    expect((await opfuse("compare ours.npz golden.safetensors")).stdout).toMatch(
      /"b"\n {2}got: .*\nMISMATCH: 1 of 2 tensors match\n$/s,
    );
  });

  test("archives of one tensor each need not name it alike, and empty ones are refused", async () => {
    await writeTensors("lone.npz", { a: tensor([1]) });
    await writeTensors("lone.safetensors", { b: tensor([1]) });
    expect(await json("compare lone.npz lone.safetensors")).toMatchObject({ status: 0, elements: 1 });
    writeFileSync("empty.safetensors", "\x02\0\0\0\0\0\0\0{}");
    expect(await json("compare empty.safetensors empty.safetensors")).toMatchObject({ status: 2 });
  });

  test("different shapes do not match", async () => {
    expect(await json("compare prices.npy prices.csv")).toMatchObject({ status: 1, match: false });
  });
});

describe("doctor", () => {
  test("says what opens, and why the rest does not", async () => {
    const { status, stdout } = await opfuse("doctor");
    expect(status).toBe(0);
    expect(stdout).toMatch(/ok {2}reference .*\nno {2}absent +no device is plugged in\n.*run on reference/s);
    expect(await json("doctor --backend absent")).toMatchObject({ status: 1, chosen: null });
  });

  test("passes a sound backend, and fails one that computes nothing", async () => {
    const sound = await json("doctor --conformance --filter xlogy");
    expect(sound).toMatchObject({ status: 0, failed: [] });
    expect(sound.passed).toBeGreaterThan(0);
    expect((await opfuse("doctor --filter xlogy --backend idle")).status).toBe(1);
  });
});

test.each(["--help", "run --help", "compare -h", "--version"])("%s succeeds", async (args) => {
  expect(await opfuse(args)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Usage: opfuse|^1.2.3\n$/),
  });
});

test.each([
  ["rnu", 2, "CONFIG", /Did you mean run/],
  ["run", 2, "CONFIG", /missing required argument/],
  ["run x+y prices.npy", 2, "FORMAT", /column 3.*\n {2}x\+y\n {4}\^/],
  ["run x missing.npy", 2, "CONFIG", /missing.npy: ENOENT/],
  ["run x model.safetensors", 2, "CONFIG", /FILE:NAME/],
  ["run x total.csv", 2, "FORMAT", /total.csv: line 4: .*--skip-footer 1/],
  ["run x titled.csv --skip-rows one", 2, "CONFIG", /whole number/],
  ["run x prices.npy prices.csv", 2, "CONFIG", /x needs exactly one value/],
  ["run x prices.npy --dtype int8", 2, "CONFIG", /applies to none/],
  ["run {} -o bad.npz", 2, "FORMAT", /no result/],
  ["run x prices.npy -o bad.txt.gz", 2, "CONFIG", /names no format/],
  ["run x prices.csv --labelled", 2, "CONFIG", /Add --out/],
  ["run x prices.csv --labelled -o bad.npy", 2, "CONFIG", /writes a table/],
  ["run [x,sum(x,0)] prices.csv --labelled -o bad.csv", 2, "SHAPE", /do not have the same rows/],
  ["run x prices.csv --sort-by nope", 2, "CONFIG", /"nope"/],
  ["run cummax(x,0) prices.npy -o bad.npy", 2, "CONFIG", /holds one tensor/],
  ["run gather(x,0,arange(9)) prices.npy -o bad.npy", 2, "SHAPE", /out of range/],
  ["run x prices.npy --backend tpu", 2, "CONFIG", /unknown backend "tpu"/],
  ["run x prices.npy --backend absent", 1, "BACKEND_UNAVAILABLE", /no device/],
  ["compare data.bin prices.npy", 2, "FORMAT", /2 float32 elements, not the 5/],
  ["compare prices.npy prices.npy --rtol lots", 2, "CONFIG", /finite number/],
  ["compare prices.npy prices.npy --max-mismatch 5", 2, "CONFIG", /from 0 to 1, or a percentage/],
  ["compare prices.npy prices.npy --bitwise --ulp 1", 2, "CONFIG", /cannot be used with/],
  ["compare model.safetensors prices.npy", 2, "CONFIG", /FILE:NAME/],
  ["run x data.bin --dtype i8", 2, "CONFIG", /one of .*"int8"/],
  ["run x data.bin --dtype >f4", 2, "CONFIG", /one of .*"float32"/],
  ["doctor --filter nothing-at-all", 2, "CONFIG", /no case/],
])("%s exits with %i", async (args, status, code, message) => {
  expect(await opfuse(args)).toEqual({ status, stdout: "", stderr: expect.stringMatching(message) });
  expect(await json(args)).toEqual({ status, error: { code, message: expect.stringMatching(message) } });
  expect(readdirSync(".").filter((name) => /^bad|tmp$/.test(name))).toEqual([]);
});
