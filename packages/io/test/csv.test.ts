import { tensor } from "@opfuse/core";
import { describe, expect, test } from "vitest";
import { encodeTensors, readTensor } from "../src/index.js";
import { failure } from "./support.js";

const NAN = Number.NaN;
const read = async (text, options?) => (await readTensor(new File([text], "t.csv"), options)).toArray();
const write = async (tensors) => new TextDecoder().decode(await encodeTensors(tensors, { format: "csv" }));

const TABLE = [
  [1.5, 2],
  [-3, 4000.25],
];

test.each([
  ["clean", "1.5,2\n-3,4000.25"],
  ["semicolons", "1.5;2\n-3;4000.25\n"],
  ["tabs", "1.5\t2\n-3\t4000.25\n"],
  ["a BOM and CRLF", "\ufeff1.5,2\r\n-3,4000.25\r\n"],
  ["mixed line ends", "a,b\r1.5,2\r\n-3,4000.25\n"],
  ["blank lines", "\n\na,b\n\n1.5,2\n  \n-3,4000.25\n\n"],
  ["padding", "a , b\n 1.5 , 2\n-3,  4000.25 \n"],
  ["quotes", '"a,\n""b""",c\n"1.5","2"\n"-3","4.00025E+03"\n'],
  ["dates", "date,a,b\n2024-01-02,1.5,2\n2024-01-03,-3,4000.25\n"],
  ["dates and no header", "02.01.2024;1.5;2\n03.01.2024;-3;4000.25\n"],
  ["two columns of labels", "1/2/24 9:30,A;B,1.5,2\n1/3/24 9:30,NA,-3,4000.25\n"],
  ["serial dates", "Date,a,b\n45293,1.5,2\n45294,-3,4000.25\n"],
  ["an index from pandas", ",a,b\n0,1.5,2\n1,-3,4000.25\n"],
  ["a spreadsheet's padding", ",,,\nname,a,b,\nx,1.5,2,\n,,,\ny,-3,4000.25,\n,,,\n"],
  ["a delimiter after the data only", "a,b\n1.5,2,\n-3,4000.25,\n"],
  ["decimal commas", "a;b\n1,5;2\n−3;4000,25\n"],
  ["quoted decimal commas", '"1,5",2\n-3,"4000,25"\n'],
  ["a title", "Prices\n\na,b\n1.5,2\n-3,4000.25\n"],
  ["a title that a spreadsheet has padded", "Prices,\na,b\n1.5,2\n-3,4000.25\n"],
  ["thousands that prove the decimal comma", "a;b\n1,500;2\n-3;4.000,25\n"],
  ["thousands that prove the decimal point", '"x\ny",b\n1.5,2\n-3,"4,000.25"\n'],
  ["a currency", "a,b\n$1.50,$2\n-$3,$4000.25\n"],
  ["Excel's sep line", "sep=:\n1.5:2\n-3:4000.25\n"],
  ["more comments than rows", '# one\n# two;"\n# three\n1,5;2\n-3;4000,25\n# four'],
  ["a comment from numpy.savetxt", "# a,b\n1.5,2\n-3,4000.25\n"],
])("reads a table with %s", async (_, text) => {
  expect(await read(text)).toEqual(TABLE);
});

test.each([
  ["price\n1\n\n2\n", [1, 2]],
  ['1\n""\n2\n', [1, NAN, 2]],
  ["day,price\nMon,\nTue,NA\nWed,3\n", [NAN, NAN, 3]],
  ["1,2,3", [[1, 2, 3]]],
  ["a,b,c\n,\n1,2,3", [[1, 2, 3]]],
  ["x,1,2", [[1, 2]]],
  [
    "a,b\n,\n1,\n,\n,2\n",
    [
      [NAN, NAN],
      [1, NAN],
      [NAN, NAN],
      [NAN, 2],
    ],
  ],
  ["nan,-inf,Infinity,#N/A,TRUE,false,-0", [[NAN, -Infinity, Infinity, NAN, 1, 0, -0]]],
])("reads %j", async (text, values) => {
  expect(await read(text)).toEqual(values);
});

test("reads float64, and picks columns", async () => {
  const text = "id,a,note,b\n7,1.5,fine,2\n8,-3,late,4000.25\n";
  expect(await read(text, { columns: ["a", 3] })).toEqual(TABLE);
  const column = await readTensor(new File([text], "t.csv"), { name: "b" });
  expect([column.dtype, column.toArray()]).toEqual(["float64", [2, 4000.25]]);
  await expect(read(text, { name: "c" })).rejects.toMatchObject(failure("CONFIG", /"id", "a", "note", "b"/));
});

describe("what is ambiguous names its line and an option, and the option settles it", () => {
  test.each([
    ["Prices,\n,\n1.5,2\n-3,4000.25\n", /line 1: .*skipRows: 2/, { skipRows: 2 }],
    ["Prices 2024\n1.5;2\n-3;4000.25\n", /line 1: .*skipRows: 1/, { skipRows: 1 }],
    ["x,1.5,2\ny,-3,4000.25\nTotal,-1.5,4002.25\n\n", /line 3: .*skipFooter: 1/, { skipFooter: 1 }],
    ["a,2024\n1.5,2\n-3,4000.25\n", /line 1: .*header: true/, { header: true }],
    ["land,2023,2024\nA,1.5,2\nB,-3,4000.25\n", /line 1: .*header: true/, { header: true }],
    ["date,1,7\n2024-01-02,1.5,2\n2024-01-03,-3,4000.25\n", /line 1: .*header: true/, { header: true }],
    [",0,1\n0,1.5,2\n1,-3,4000.25\n", /line 1: .*header: true/, { header: true }],
    ["id,a,b\n17,1.5,2\nA4,-3,4000.25\n", /line 3: "A4".*labels: 1/, { labels: 1 }],
    [" 1.5        2\n  -3  4000.25\n", /line \d: .*delimiter: " "/, { delimiter: " " }],
    ["1.5 2\n-3 4000.25\n", /line \d: .*delimiter: " "/, { delimiter: " " }],
    [
      Buffer.from("\ufeff1.5\t2\n-3\t4000.25", "utf16le"),
      /line 1: .*encoding: "utf-16"/,
      { encoding: "utf-16" },
    ],
  ])("%j", async (text, message, options) => {
    await expect(read(text)).rejects.toMatchObject(failure("FORMAT", message));
    expect(await read(text, options)).toEqual(TABLE);
  });

  test("one column of decimal commas", async () => {
    const text = "price\n1,5\n2,25\n";
    await expect(read(text)).rejects.toMatchObject(failure("FORMAT", /line 1: .*decimal: ","/));
    expect(await read(text, { decimal: "," })).toEqual([1.5, 2.25]);
  });
});

test.each([
  ["", /no numbers/],
  ["a,b\n", /no numbers/],
  ["1,2\n3,4\n5\n", /line 3: 1 cell, where line 1 has 2/],
  ["a,b\n1,2\n3,4\n5,6,7\n", /line 4: 3 cells/],
  ['1,2\n"3,4\n', /line 2: a quote is never closed/],
  ["a;b\n1,5;2\n2.5;3\n", /line 3: "2.5"/],
  ["# a\n1,2\n# b\n# c\n3,four\n", /line 5: "four"/],
  ["price\n#DIV/0!\n2\n", /line 2: "#DIV\/0!" in column "price" is not a number/],
  ["1,2\n0x10,3\n", /"0x10"/],
  [`${"1,2\n".repeat(3000)}1,two\n`, /line 3001: "two"/],
  [`${"1,2\n".repeat(3000)}1,2,3\n`, /line 3001: 3 cells/],
])("refuses bad table %#", async (text, message) => {
  await expect(read(text)).rejects.toMatchObject(failure("FORMAT", message));
});

describe("writing", () => {
  test("loses nothing", async () => {
    const values = [Math.fround(0.1), -0, NAN, -Infinity];
    expect(await write(tensor(values))).toBe("0.10000000149011612\n-0\nNaN\n-Infinity\n");
    expect(await read(await write(tensor(values)))).toEqual(values);
    expect(await write(tensor([[2n ** 62n + 1n, -1n]]))).toBe("4611686018427387905,-1\n");
    const long = Array.from({ length: 30_000 }, (_, index) => index);
    expect(await read(await write(tensor(long)))).toEqual(long);
  });

  test("sets several tensors side by side, under names that stay text", async () => {
    const tensors = { a: tensor([[1, 2]]), "=SUM(A1)": tensor([true]), 'b,"c"': tensor(3) };
    expect(await write(tensors)).toBe(`a_0,a_1,"'=SUM(A1)","b,""c"""\n1,2,1,3\n`);
  });

  test("refuses what is no table", async () => {
    await expect(write(tensor([[[1]]]))).rejects.toMatchObject(failure("SHAPE", /two axes/));
    await expect(write({ a: tensor([1]), b: tensor([1, 2]) })).rejects.toMatchObject(
      failure("SHAPE", /1, 2 rows/),
    );
  });
});
