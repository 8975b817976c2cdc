// A CSV that is in doubt gets an error or a warning. Every remedy that it names must give a table, with no further word.
import { describe, expect, test } from "vitest";
import { readTensor } from "../src/index.js";

const NAN = Number.NaN;
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

async function read(text, options) {
  const advice = [];
  const values = await readTensor(new File([text], "t.csv"), {
    ...options,
    onWarning: (each) => advice.push(each),
  }).then(
    (result) => result.toArray(),
    (error) => void advice.push(error),
  );
  return { values, advice };
}

/** `outcomes` pairs each remedy with its values. Undefined values belong to a remedy whose condition is false here. */
async function expectRemedies(text, advice, problem, outcomes, given) {
  expect(advice.map((each) => each.problem)).toEqual([expect.stringMatching(problem)]);
  expect(advice[0].remedies.map(({ options }) => options)).toEqual(outcomes.map(([options]) => options));
  for (const [options, values] of outcomes) {
    for (const [name, value] of Object.entries(options))
      expect(advice[0].message).toContain(`${name}: ${JSON.stringify(value)}`);
    if (values) expect(await read(text, { ...given, ...options })).toEqual({ values, advice: [] });
  }
}

const TWO = [
  [1, 2],
  [3, 4],
];
const keepOrLeave = (values) => [
  [{ skipFooter: 1 }, values.slice(0, -1)],
  [{ skipFooter: 0 }, values],
];

describe("an error", () => {
  test.each([
    ["Prices,\n,\n1,2\n3,4\n", /line 1: .* no part/, [[{ skipRows: 2 }, TWO]]],
    ["Prices 2024\n1;2\n3;4\n", /line 1: .* no part/, [[{ skipRows: 1 }, TWO], [{ decimal: "," }]]],
    [
      "price\n1,5\n2,25\n",
      /line 1: .* no part/,
      [
        [
          { skipRows: 1 },
          [
            [1, 5],
            [2, 25],
          ],
        ],
        [{ decimal: "," }, [1.5, 2.25]],
      ],
    ],
    ["a,2024\n1,2\n3,4\n", /names or numbers/, [[{ header: true }, TWO], [{ header: false }]]],
    [
      "date,1,7\n2024-01-02,1,2\n2024-01-03,3,4\n",
      /names or numbers/,
      [
        [{ header: true }, TWO],
        [{ header: false }, [[1, 7], ...TWO]],
      ],
    ],
    [
      "land,2023,2024\nA,1,2\nB,3,4\n",
      /names or numbers/,
      [
        [{ header: true }, TWO],
        [{ header: false }, [[2023, 2024], ...TWO]],
      ],
    ],
    [
      ",0,1\n0,1,2\n1,3,4\n",
      /names or numbers/,
      [
        [{ header: true }, TWO],
        [
          { header: false },
          [
            [NAN, 0, 1],
            [0, 1, 2],
            [1, 3, 4],
          ],
        ],
      ],
    ],
    [
      "t,v\ns,mV\n1,2\n3,4\n",
      /could name the columns/,
      [
        [{ skipRows: 1 }, TWO],
        [{ header: true }, TWO],
        [{ missing: ["s", "mV"] }, [[NAN, NAN], ...TWO]],
      ],
    ],
    [
      "id,a\n17,1\nA4,2\n",
      /line 3: "A4"/,
      [
        [
          { missing: ["A4"] },
          [
            [17, 1],
            [NAN, 2],
          ],
        ],
        [{ labels: 1 }, [1, 2]],
      ],
    ],
    [
      "a,b\n1,2\n3,#DIV/0!\n5,tbd\n",
      /line 3: "#DIV\/0!"/,
      [
        [
          { missing: ["#DIV/0!", "tbd"] },
          [
            [1, 2],
            [3, NAN],
            [5, NAN],
          ],
        ],
        [{ columns: ["a"] }, [1, 3, 5]],
      ],
    ],
    ["term,rate\n3M,1\n10Y,2\n", /line 2: "3M"/, [[{ labels: 1 }, [1, 2]]]],
    [
      "n,rate\n3M,1\n2B,2\n",
      /line 2: "3M"/,
      [
        [
          { decimal: "." },
          [
            [3e6, 1],
            [2e9, 2],
          ],
        ],
        [{ labels: 1 }, [1, 2]],
      ],
    ],
    [
      'day,n\nMon,"1,200"\nTue,"3,000"\n',
      /line 2: "1,200"/,
      [
        [{ decimal: "." }, [1200, 3000]],
        [{ decimal: "," }, [1.2, 3]],
      ],
    ],
    ["1 2\n3 4\n", /line 1: "1 2"/, [[{ delimiter: " " }, TWO]]],
    ["  a    b\n 1.0  2.0\n 3.0  4.0\n", /line 2/, [[{ delimiter: " " }, TWO]]],
    [
      "probe|7,1\nprobe|8,2\n",
      /could part the cells/,
      [
        [{ delimiter: "," }, [1, 2]],
        [{ delimiter: "|" }, [7.1, 8.2]],
      ],
    ],
    ["x,1\ny,2\nTotal,3\n\n", /line 3: .*sum up/, keepOrLeave([1, 2, 3])],
    ["Day,n\n5/1/2023,4\n5/2/2023,6\nAccount total,11\n", /line 4: .*sum up/, keepOrLeave([4, 6, 11])],
    ["Day,n\n5/1/2023,4\n5/2/2023,6\n,10\n", /line 4: .*sum up/, keepOrLeave([4, 6, 10])],
    ["Ware,n\nTee,4\nSalz,6\nInsgesamt,10\n", /line 4: .*sum up/, keepOrLeave([4, 6, 10])],
    [
      "Notes.\n\n,a,b\n1,1,2\n2,3,4\n\n Yearly\n,a,b\n9,4,6\n\nThe end\n",
      /line 7: .*no row/,
      [[{ skipFooter: 4 }, TWO]],
    ],
    ["a,b\n1,2\n3,4\n\nc,d,e\n5,6,7\n", /line 5: .*no row/, [[{ skipFooter: 2 }, TWO]]],
    [
      "a,b\n9,9\nc,d\n1,2\n3,4\n",
      /line 3: .*no row/,
      [
        [{ skipRows: 2 }, TWO],
        [{ skipFooter: 3 }, [[9, 9]]],
      ],
    ],
    ["a,b\n1,2\n3,4\n\x1a", /line 4: .*no row/, [[{ skipFooter: 1 }, TWO]]],
    [
      utf16("a\tb\n1\t2\n3\t4\n"),
      /not plain text/,
      [[{ encoding: "utf-16" }, TWO], [{ encoding: "utf-16be" }]],
    ],
    [
      utf16("a,b\n1,2\n3,4\n").swap16(),
      /not plain text/,
      [[{ encoding: "utf-16" }], [{ encoding: "utf-16be" }, TWO]],
    ],
    [
      utf16("a,b\n1,2\n3,4\n").swap16(),
      /no numbers/,
      [[{ encoding: "utf-16be" }, TWO]],
      { encoding: "utf-16" },
    ],
    [Buffer.from("a,b\n\xa31,2\n\xa33,4\n", "latin1"), /line 2/, [[{ encoding: "windows-1252" }, TWO]]],
    [
      Buffer.from("a,Gr\xf6\xdfe\n1,2\n", "latin1"),
      /no column/,
      [[{ encoding: "windows-1252" }, [2]]],
      { name: "Größe" },
    ],
    [
      "day,n\n01/02/2023,1\n02/01/2023,2\n",
      /day and month/,
      [
        [{ dayFirst: true }, [2, 1]],
        [{ dayFirst: false }, [1, 2]],
      ],
      { sortBy: "day" },
    ],
  ])("%#: %j", async (text, problem, outcomes, given?) => {
    const { values, advice } = await read(text, given);
    expect([values, advice[0]?.name]).toEqual([undefined, "OpfuseError"]);
    await expectRemedies(text, advice, problem, outcomes, given);
  });
});

describe("a warning", () => {
  test.each([
    [
      "day;n\nMon;2.300\nTue;870\n",
      [2.3, 870],
      /"2.300" is read as 2.3/,
      [
        [{ decimal: "," }, [2300, 870]],
        [{ decimal: "." }, [2.3, 870]],
      ],
    ],
    ["n\r\n1\r\n\r\n2\r\n", [1, 2], /line 3 is blank/, [[{ missing: [""] }, [1, NAN, 2]]]],
    [
      "ERR\n1\n2\n",
      [1, 2],
      /taken for the names/,
      [
        [{ header: false, missing: ["ERR"] }, [NAN, 1, 2]],
        [{ header: true }, [1, 2]],
      ],
    ],
    [
      "Balance,80.5\nLimit,9\n\nDate,n\n2023-05-01,1\n2023-05-02,2\n",
      [1, 2],
      /line 1: .* left out/,
      [[{ skipRows: 3 }, [1, 2]]],
    ],
    [
      "n,b\n1,ND\n2,ND\n3,ND\n4,ND\n5,7\n",
      [1, 2, 3, 4, 5],
      /"b" is left out/,
      [
        [
          { missing: ["ND"] },
          [
            [1, NAN],
            [2, NAN],
            [3, NAN],
            [4, NAN],
            [5, 7],
          ],
        ],
        [{ columns: ["n"] }, [1, 2, 3, 4, 5]],
      ],
    ],
    [
      "n,b\n1,n.d.\n",
      [1],
      /"b" is left out/,
      [
        [{ missing: ["n.d."] }, [[1, NAN]]],
        [{ columns: ["n"] }, [1]],
      ],
    ],
    ["n,b\n1,about 2.5\n3,about 4.5\n", [1, 3], /"b" is left out/, [[{ columns: ["n"] }, [1, 3]]]],
    [
      ",b\n0.5,1\n1.5,2\n",
      [1, 2],
      /column 0 is left out/,
      [
        [
          { labels: 0 },
          [
            [0.5, 1],
            [1.5, 2],
          ],
        ],
      ],
    ],
    [
      "day,n\n2023-05-01,1\n2023-05-02,2\nBest,2\n",
      [1, 2, 2],
      /the last row has "Best"/,
      keepOrLeave([1, 2, 2]),
    ],
    ["item,n\ntea,1\nsalt,3\nAverage,2\n", [1, 3, 2], /sum up/, keepOrLeave([1, 3, 2])],
    ["item,n\ntea,1\nsalt,3\nrice,7\nEverything,11\n", [1, 3, 7, 11], /sum up/, keepOrLeave([1, 3, 7, 11])],
    ["item,n\ntea,1\nSubtotal,1\nrice,7\n", [1, 1, 7], /line 3: .*sum up/, []],
    ["item,n\ntea,1\n# 2 nails,4\nrice,7\n", [1, 7], /line 3: .*comment/, []],
    ["id,t\na,1800000000000000003\n", [1.8e18], /lost digits/, []],
  ])("%#: %j", async (text, expected, problem, outcomes) => {
    const { values, advice } = await read(text);
    expect(values).toEqual(expected);
    await expectRemedies(text, advice, problem, outcomes);
  });
});
