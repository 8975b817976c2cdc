import { DTYPES, tensor } from "@opfuse/core";
import { describe, expect, test } from "vitest";
import { encodeTensors, readTensor, readTensors } from "../src/index.js";
import { failure, fixture, fixturePath, npyFile, safetensorsFile } from "./support.js";

const COUNT = Array.from({ length: 24 }, (_, index) => index);
const numbersIn = (host) => [host.toArray()].flat(8).map(Number);

/** The fixtures hold the same cube under each dtype's name. */
function expectCubes(tensors) {
  for (const [dtype, cube] of Object.entries(tensors)) {
    const values = dtype === "bool" ? COUNT.map(Math.sign) : COUNT;
    expect([cube.dtype, cube.shape, numbersIn(cube)]).toEqual([dtype, [2, 3, 4], values]);
  }
}

describe("npy and npz, against files from NumPy", () => {
  test.each([1, 2, 3])("version %i", async (version) => {
    const cube = await readTensor(fixturePath(`version${version}.npy`));
    expect([cube.dtype, cube.shape, numbersIn(cube)]).toEqual(["float32", [2, 3, 4], COUNT]);
  });

  test.each(["little.npz", "big-fortran.npz"])("every dtype in %s", async (name) => {
    const tensors = await readTensors(fixturePath(name));
    expect(Object.keys(tensors)).toEqual(DTYPES.filter((dtype) => dtype !== "bfloat16"));
    expectCubes(tensors);
  });

  test("bfloat16 from ml_dtypes is read, and its 8-bit floats are refused", async () => {
    const archive = fixturePath("ml-dtypes.npz");
    const reads = [
      readTensor(fixturePath("bfloat16.npy")),
      ...["fortran", "resaved"].map((name) => readTensor(archive, { name })),
    ];
    for (const host of await Promise.all(reads)) {
      expect([host.dtype, host.shape]).toEqual(["bfloat16", [2, 3]]);
      expect(numbersIn(host)).toEqual([1, -2.5, 3.140625, 2 ** 100, -Infinity, Number.NaN]);
    }
    for (const name of ["e4m3", "e5m2"])
      await expect(readTensor(archive, { name })).rejects.toMatchObject(failure("FORMAT", /astype/));
  });

  test("every descr of a real type means what it does to NumPy", async () => {
    const lines = String(fixture("descrs.txt")).trim().split("\n");
    expect(lines).toEqual(expect.arrayContaining(["<f float32", "|? bool"]));
    for (const [descr, dtype] of lines.map((line) => line.split(" "))) {
      const width = tensor(1, { dtype }).data.byteLength;
      const file = npyFile(`{'descr': '${descr}', 'fortran_order': False, 'shape': (), }`, width);
      expect((await readTensor(file, { format: "npy" })).dtype, descr).toBe(dtype);
    }
  });

  test("Fortran order keeps the bits of a signalling NaN", async () => {
    const header = npyFile("{'descr': '<f4', 'fortran_order': True, 'shape': (2, 2), }", 0);
    const file = Buffer.concat([header, Buffer.from(Uint32Array.of(1, 0x7f800001, 3, 4).buffer)]);
    const { data } = await readTensor(file, { format: "npy" });
    expect([...new Uint32Array(data.buffer)]).toEqual([1, 3, 0x7f800001, 4]);
  });

  test("rank 0, rank 1 and empty", async () => {
    const { scalar, row, empty } = await readTensors(fixturePath("shapes.npz"));
    expect([scalar.toArray(), row.toArray(), empty.shape]).toEqual([2.5, [-1, 2], [0, 3]]);
  });

  test("what is written equals NumPy's bytes", async () => {
    const bytes = await encodeTensors(tensor(COUNT, { shape: [2, 3, 4] }), { format: "npy" });
    expect(Buffer.from(bytes)).toEqual(fixture("version1.npy"));
    for (const host of Object.values(await readTensors(fixturePath("shapes.npz"))))
      expect(fixture("shapes.npz").includes(await encodeTensors(host, { format: "npy" }))).toBe(true);
  });

  test.each([
    ["complex", /complex numbers/],
    ["object", /Python objects/],
    ["text", /text/],
    ["records", /structured/],
  ])("an array of %s is refused, and its neighbour still reads", async (name, message) => {
    const path = fixturePath("foreign.npz");
    await expect(readTensor(path, { name })).rejects.toMatchObject(failure("FORMAT", message));
    expect((await readTensor(path, { name: "plain" })).toArray()).toEqual([7]);
  });

  test.each([
    ["(2000000000,)", /takes 16000000000 bytes, but 16 are there/],
    ["(99999999999999999999, 99999999999999999999)", /but 16 are there/],
    ["(1,)", /takes 8 bytes, but 16/],
    ["(-2,)", /lacks a valid/],
  ])("a header that claims shape %s", async (shape, message) => {
    const file = npyFile(`{'descr': '<f8', 'fortran_order': False, 'shape': ${shape}, }`, 16);
    await expect(readTensor(file, { format: "npy" })).rejects.toMatchObject(failure("FORMAT", message));
  });

  test("the limits on the header and the rank", async () => {
    const header = (shape) => `{"shape": (${shape}), "fortran_order": False, "descr": "|u1"}`;
    const read = (text) => readTensor(npyFile(text, 1), { format: "npy" });
    expect((await read(header("1L, 1L").padEnd(10_000))).shape).toEqual([1, 1]);
    await expect(read(header("1,").padEnd(10_001))).rejects.toMatchObject(
      failure("FORMAT", /limit of 10000/),
    );
    await expect(read(header("1,".repeat(9)))).rejects.toMatchObject(failure("LIMIT", /rank 9/));
  });

  test("an archive with a wrong checksum, or a size that it cannot hold", async () => {
    const flipped = fixture("shapes.npz");
    flipped[flipped.indexOf(Buffer.from(Float64Array.of(2.5).buffer))] ^= 1;
    await expect(readTensors(flipped, { format: "npz" })).rejects.toMatchObject(failure("FORMAT", /CRC/i));

    const boastful = fixture("little.npz");
    boastful.writeUInt32LE(4_000_000_000, boastful.indexOf("PK\x01\x02") + 24);
    await expect(readTensors(boastful, { format: "npz" })).rejects.toMatchObject(
      failure("FORMAT", /claims 4000000000 bytes/),
    );
  });
});

describe("safetensors", () => {
  const entry = (dtype, shape, start, end) => ({ dtype, shape, data_offsets: [start, end] });
  const options = { format: "safetensors" };

  test("reads every dtype from the safetensors library's own file", async () => {
    const tensors = await readTensors(fixturePath("cubes.safetensors"));
    expect(Object.keys(tensors).sort()).toEqual(DTYPES.toSorted());
    expectCubes(tensors);
  });

  test("reads a file laid out by hand", async () => {
    const header = {
      __metadata__: { a: "b" },
      half: entry("BF16", [1, 2], 1, 5),
      flag: entry("BOOL", [], 0, 1),
    };
    const { half, flag } = await readTensors(safetensorsFile(header, [2, 0x80, 0x3f, 0x40, 0xc0]), options);
    expect([half.dtype, half.toArray(), [...flag.data]]).toEqual(["bfloat16", [[1, -3]], [1]]);
  });

  test("writes aligned tensors after a padded header", async () => {
    const bytes = await encodeTensors({ b: tensor([7], { dtype: "uint8" }), f: tensor([1]) }, options);
    const json = JSON.stringify({ f: entry("F32", [1], 0, 4), b: entry("U8", [1], 4, 5) });
    expect(Buffer.from(bytes)).toEqual(safetensorsFile(json.padEnd(112), [0, 0, 0x80, 0x3f, 7]));
  });

  test.each([
    [{ a: entry("U8", [4], 0, 4), b: entry("U8", [4], 0, 4) }, /overlap/],
    [{ a: entry("U8", [2e9], 0, 2e9) }, /describes 2000000000 bytes of data, but 4/],
    [{ a: entry("F64", [2e9], 0, 4) }, /takes 16000000000 bytes/],
    [{ a: entry("F8_E4M3", [4], 0, 4) }, /has type "F8_E4M3"/],
    [{ a: entry("U8", [[4]], 0, 4) }, /lacks a valid/],
    [[], /not an object/],
  ])("refuses %j", async (header, message) => {
    const file = safetensorsFile(header, [0, 0, 0, 0]);
    await expect(readTensors(file, options)).rejects.toMatchObject(failure("FORMAT", message));
  });

  test("refuses a header that is too long, or nested without end", async () => {
    await expect(readTensors(Buffer.alloc(16, 255), options)).rejects.toMatchObject(
      failure("FORMAT", /limit/),
    );
    const deep = safetensorsFile(`{"a":${"[".repeat(100_000)}${"]".repeat(100_000)}}`, []);
    await expect(readTensors(deep, options)).rejects.toMatchObject(failure("FORMAT", /lacks a valid/));
  });
});

describe("bin", () => {
  const bytes = Uint8Array.of(9, 1, 0, 0, 1).subarray(1);

  test("is little-endian, at any offset", async () => {
    expect((await readTensor(bytes, { format: "bin", dtype: "int16" })).toArray()).toEqual([1, 256]);
    const column = await readTensor(bytes, { format: "bin", dtype: "int16", shape: [2, 1] });
    expect(column.toArray()).toEqual([[1], [256]]);
  });

  test.each([
    [{}, failure("CONFIG", /dtype: "float32"/)],
    [{ dtype: "float64" }, failure("FORMAT", /0.5 float64 elements/)],
    [{ dtype: "int16", shape: [3] }, failure("FORMAT", /2 int16 elements, not the 3/)],
  ])("refuses %j", async (options, error) => {
    await expect(readTensor(bytes, { format: "bin", ...options })).rejects.toMatchObject(error);
  });
});

test("npz refuses a name that is too long for a zip entry", async () => {
  await expect(encodeTensors({ ["x".repeat(2 ** 16)]: tensor(1) }, { format: "npz" })).rejects.toMatchObject(
    failure("FORMAT", /64KB/),
  );
});

test.each(["npz", "safetensors"])("%s keeps every dtype and any name", async (format) => {
  const dtypes = DTYPES.filter((dtype) => dtype !== "bfloat16" || format === "safetensors");
  const named = [
    ...dtypes.map((dtype) => [dtype, tensor([[0, 1, 100]], { dtype })]),
    ...["__proto__", "layer/0.größe"].map((name) => [name, tensor([Number.NaN, -0])]),
  ];
  const bytes = await encodeTensors(Object.fromEntries(named), { format });
  const back = new Map(Object.entries(await readTensors(new File([bytes], `all.${format}`))));
  for (const [name, { dtype, shape, data }] of named)
    expect([back.get(name).dtype, back.get(name).shape, back.get(name).data]).toEqual([dtype, shape, data]);
});

test("picking a tensor lists the names that there are", async () => {
  const path = fixturePath("shapes.npz");
  const listing = failure("CONFIG", /shapes\.npz: .*\["scalar", "row", "empty"\]/);
  await expect(readTensor(path)).rejects.toMatchObject(listing);
  await expect(readTensor(path, { name: "column" })).rejects.toMatchObject(listing);
});
