// Parquet and Arrow, as pyarrow, pandas and Polars write them. See fixtures/tables/make.py.
import { DTYPES, tensor } from "@opfuse/core";
import * as flechette from "@uwdata/flechette";
import * as apache from "apache-arrow";
import fc from "fast-check";
import { parquetReadObjects } from "hyparquet";
import { describe, expect, test } from "vitest";
import { encodeTensors, fromArrow, readBatches, readTable, readTensor, readTensors } from "../src/index.js";
import { encodeTable } from "../src/internal.js";
import { collect, failure, fixture, fixturePath, listed } from "./support.js";

const NAN = Number.NaN;
const pathOf = (name) => fixturePath(`tables/${name}`);
const quiet = { onWarning() {} };
const EXPECTED = Object.fromEntries(
  String(fixture("tables/expected.txt"))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line)),
);

/** Rows `start` to `end` of the columns are those that Python meant. */
function expectColumns({ columns }, start = 0, end = 21) {
  for (const [name, column] of Object.entries(columns)) {
    const { dtype, values, labels, ids } = EXPECTED[name];
    const list = (text, read) => text.split(" ").slice(start, end).map(read);
    if (labels)
      expect([column.labels, column.count, column.ids.toArray()], name).toEqual([
        labels,
        labels.length,
        list(ids, Number),
      ]);
    else {
      const read = dtype === "bool" ? (text) => text === "1" : dtype.endsWith("int64") ? BigInt : Number;
      expect([column.dtype, column.toArray()], name).toEqual([dtype, list(values, read)]);
    }
  }
}

describe.each([
  "all-pyarrow.parquet",
  "all-pyarrow-v2.parquet",
  "all-polars.parquet",
  "all-pyarrow.arrow",
  "all-pyarrow.arrows",
  "all-pyarrow.feather",
  "all-polars.arrow",
  "all-polars.arrows",
])("%s", (name) => {
  test("gives every type, and names the columns that it leaves out", async () => {
    const warnings = [];
    const table = await readTable(pathOf(name), {
      onWarning: ({ message }) => warnings.push(message.split(": ")[1]),
    });
    expect([table.rows, Object.keys(table.columns)]).toEqual([21, Object.keys(EXPECTED)]);
    expectColumns(table);
    expect(warnings).toEqual([
      'column "list" is left out, as it holds nested values.',
      'column "struct" is left out, as it holds nested values.',
      'column "bytes" is left out, as it holds raw bytes.',
    ]);
  });

  test("gives batches with the dtypes and the numbering of the whole", async () => {
    const batches = await collect(readBatches(pathOf(name), { batchRows: 8, ...quiet }));
    expect(batches.map(({ rows }) => rows)).toEqual([8, 8, 5]);
    for (const [index, batch] of batches.entries()) expectColumns(batch, 8 * index, 8 * index + 8);
  });
});

test.each([
  ["some-encodings.parquet", 14],
  ["some-int96.parquet", 1],
  ["some-plain.parquet", 7],
  ["some-legacy.arrows", 7],
])("%s", async (name, width) => {
  const table = await readTable(new File([fixture(`tables/${name}`)], name), quiet);
  expect(Object.keys(table.columns)).toHaveLength(width);
  expectColumns(table);
});

const rows = Array.from({ length: 30_000 }, (_, row) => row);
const LONG = {
  n: rows.map((row) => (row % 100) / 2),
  gaps: rows.map((row) => (row % 7 ? row % 5 : NAN)),
  name: rows.map((row) => `t${row % 3}`),
};

test.each([
  ...["snappy", "gzip", "brotli", "lz4", "zstd", "polars"].map((kind) => `long-${kind}.parquet`),
  "long-lz4.feather",
  "long-zstd.feather",
  "long-polars.arrow",
])("%s, of many pages or blocks", async (name) => {
  expect(JSON.stringify(listed(await readTable(pathOf(name))))).toBe(JSON.stringify(LONG));
});

test("a dictionary of an Arrow stream may grow, or be replaced", async () => {
  expect(listed(await readTable(pathOf("dictionaries.arrows")))).toEqual({
    name: ["b", "a", "c", "b", "d", null],
  });
});

describe("from pandas", () => {
  test.each(["pandas-indexed.parquet", "pandas-filtered.parquet", "pandas.feather"])("%s", async (name) => {
    const table = await readTable(pathOf(name), { sortBy: "Date" });
    expect(listed(table)).toMatchObject({
      Date: ["2024-01-02", "2024-01-02", "2024-01-03", "2024-01-03"],
      Ticker: ["B", "A", "B", "A"],
      Close: [10, 100, 8, 90.5],
      Volume: [7, 8, 5, NAN],
    });
    expect(table.columns.Ticker.labels).toEqual(["A", "B"]);
    expect((await readTensor(pathOf(name))).toArray()).toEqual([
      [8, 5],
      [90.5, NAN],
      [10, 7],
      [100, 8],
    ]);
    expect((await readTensor(pathOf(name), { name: "Close" })).toArray()).toEqual([8, 90.5, 10, 100]);
  });

  test.each(["pandas-empty.parquet", "pandas-empty.feather"])("%s", async (name) => {
    expect(listed(await readTable(pathOf(name)))).toEqual({ Date: [], Ticker: [], Close: [], Volume: [] });
  });
});

describe.each(["parquet", "arrow"])("%s", (format) => {
  const path = pathOf(`all-pyarrow.${format}`);

  test("chosen columns come alone, with no word of the others", async () => {
    const table = await readTable(path, { columns: ["text", 0], onWarning: () => expect.unreachable() });
    expect(Object.keys(table.columns)).toEqual(["text", "int8"]);
    await expect(readTable(path, { columns: ["list"] })).rejects.toMatchObject(failure("DTYPE", /"list"/));
    await expect(readTensor(path, { name: "text" })).rejects.toMatchObject(failure("FORMAT", /holds labels/));
  });

  test("a file of another format is refused", async () => {
    for (const other of [
      fixture("version1.npy"),
      Buffer.from("a,b\n1,2\n3,4\n"),
      Buffer.alloc(0),
      Buffer.alloc(64),
    ])
      await expect(readTable(other, { format })).rejects.toMatchObject(failure("FORMAT", /in this format/));
  });

  test("what is written reads back, with us and with the format's library", async () => {
    const table = await readTable(path, quiet);
    const bytes = await encodeTable(Object.entries(table.columns), { format });
    const back = await readTable(bytes, { format });
    expectColumns(back);
    expect(Object.keys(back.columns)).toEqual(Object.keys(EXPECTED));
    const objects =
      format === "arrow"
        ? apache.tableFromIPC(bytes).toArray()
        : await parquetReadObjects({ file: bytes.buffer });
    for (const [name, values] of Object.entries(listed(table)))
      expect(
        objects.map((row) => row[name]),
        name,
      ).toEqual(values);
  });

  test.each(DTYPES.filter((dtype) => dtype !== "bfloat16"))(
    "a matrix of %s, or none of its rows, comes back",
    async (dtype) => {
      const matrix = tensor(
        [
          [1, 0],
          [0, 1],
          [1, 1],
        ],
        { dtype },
      );
      const back = await readTensor(await encodeTensors(matrix, { format }), { format });
      expect([back.dtype, back.toArray()]).toEqual([dtype, matrix.toArray()]);
      const { a } = await readTensors(await encodeTensors({ a: tensor([], { dtype }) }, { format }), {
        format,
      });
      expect([a.dtype, a.shape]).toEqual([dtype, [0]]);
    },
  );

  test("what is no table is not written", async () => {
    await expect(encodeTensors(tensor([1], { dtype: "bfloat16" }), { format })).rejects.toMatchObject(
      failure("DTYPE", /float32/),
    );
    await expect(encodeTensors(tensor([[[1]]]), { format })).rejects.toMatchObject(
      failure("SHAPE", /two axes/),
    );
  });
});

describe("a small file that holds 800 MB", () => {
  test.each(["bomb.parquet", "bomb.feather"])("%s is refused whole", async (name) => {
    await expect(readTable(pathOf(name))).rejects.toMatchObject(
      failure("LIMIT", /800000000 bytes, past the limit of 536870912/),
    );
  });

  test("comes in batches if its pages are small", async () => {
    for await (const batch of readBatches(pathOf("bomb.parquet"), { name: "zero", batchRows: 3 })) {
      expect(batch.toArray()).toEqual([0, 0, 0]);
      break;
    }
    await expect(collect(readBatches(pathOf("bomb.feather")))).rejects.toMatchObject(
      failure("LIMIT", /smaller batches/),
    );
  });
});

describe("fromArrow", () => {
  const LIBRARIES = Object.entries({ flechette, apache });

  test.each(LIBRARIES)("takes every type from %s", (_, { tableFromIPC }) => {
    for (const name of ["all-pyarrow.arrow", "all-polars.arrows"]) {
      const table = fromArrow(tableFromIPC(fixture(`tables/${name}`)), quiet);
      expect([table.rows, Object.keys(table.columns)]).toEqual([21, Object.keys(EXPECTED)]);
      expectColumns(table);
    }
  });

  test.each(["all-pyarrow.arrow", "all-polars.arrows"])("takes a slice of %s", (name) => {
    const whole = apache.tableFromIPC(fixture(`tables/${name}`));
    const slice = listed(fromArrow(whole.slice(3), quiet));
    for (const [column, values] of Object.entries(listed(fromArrow(whole, quiet))))
      expect(slice[column], column).toEqual(values.slice(3));
  });

  test.each(LIBRARIES)("shares the memory of %s, and never writes to it", (_, { tableFromArrays }) => {
    const x = Float64Array.of(3, 1, 2);
    const table = tableFromArrays({ x, name: ["c", "a", "b"] });
    expect(fromArrow(table).columns.x.data.buffer).toBe(x.buffer);
    expect(listed(fromArrow(table, { columns: ["x"], sortBy: "name" }))).toEqual({ x: [1, 2, 3] });
    expect(listed(fromArrow(table))).toEqual({ x: [3, 1, 2], name: ["c", "a", "b"] });
  });

  test.each([
    ["days", flechette.dateDay(), 86_400_000, 10 ** 5],
    ["milliseconds", flechette.timestamp(flechette.TimeUnit.MILLISECOND), 1, 2 ** 34],
  ])("numbers drawn %s in their order, through rises, falls and repeats", (_, type, unit, far) => {
    const steps = fc.array(fc.oneof(fc.nat(2), fc.nat(far / 8)), { maxLength: 8 });
    const legs = fc.array(fc.tuple(fc.constantFrom(1, -1), steps), { minLength: 1, maxLength: 3 });
    const property = fc.property(legs, fc.integer({ min: 1, max: 30 }), (drawn, maxBatchRows) => {
      let last = 0;
      const times = [0, ...drawn.flatMap(([sign, each]) => each.map((step) => (last += sign * step * unit)))];
      const table = flechette.tableFromArrays({ times }, { types: { times: type }, maxBatchRows });
      const { ids, labels } = fromArrow(table).columns.times;
      const distinct = [...new Set(times)].sort((a, b) => a - b);
      expect(labels.map((label) => Date.parse(label.includes("T") ? `${label}Z` : label))).toEqual(distinct);
      expect(ids.toArray()).toEqual(times.map((time) => distinct.indexOf(time)));
    });
    fc.assert(property, { seed: 4, numRuns: 300 });
  });

  test("refuses what is no table", () => {
    expect(() => fromArrow(new Uint8Array(8))).toThrow(
      expect.objectContaining(failure("CONFIG", /give bytes to readTable/)),
    );
  });
});

test("a Parquet page that has a checksum must match it", async () => {
  const bytes = Buffer.from(fixture("tables/checksums.parquet"));
  const read = () => readTable(bytes, { format: "parquet" });
  expect(listed(await read())).toEqual({ n: [1.5, NAN, 2.5], name: ["a", "b", "a"] });
  bytes[bytes.indexOf(new Uint8Array(Float64Array.of(1.5, 2.5).buffer))] = 1;
  await expect(read()).rejects.toMatchObject(failure("FORMAT", /does not match its checksum/));
});
