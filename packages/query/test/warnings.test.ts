import { describe, expect, test } from "vitest";
import { ask, table } from "./support.js";

const day = (lines) => lines.replaceAll("@", "2024-03-0");
const DRAWDOWN = "amin(Close / cummax(Close, 0).values - 1, 0)";

const FILES = {
  rising: day("Date,Close @1,100 @2,50 @3,80 @4,75"),
  falling: day("Date,Close @4,75 @3,80 @2,50 @1,100"),
  shuffled: day("Date,Close @2,50 @4,75 @1,100 @3,80"),
  stacked: day("Firm,Date,Close A,@1,100 A,@2,50 B,@1,8 B,@2,10"),
  stackedFalling: day("Firm,Date,Close A,@2,50 A,@1,100 B,@2,10 B,@1,8"),
  interleaved: day("Date,Firm,Close @1,A,100 @1,B,8 @2,A,50 @2,B,10"),
  ticks: day("Date,Symbol,Close @1,A,100 @2,B,8 @3,A,50 @4,B,10"),
  undated: "Firm,Close A,100 A,50 B,8 B,10",
  trades: day("Date,Side,Close @1,buy,1 @2,sell,2 @3,buy,3 @4,sell,4"),
  bonds: day("Due,Date,Close @9,@1,1 @8,@2,2 @7,@3,3"),
  numbered: "Date,Close 20240304,75 20240303,80 20240302,50 20240301,100",
  stamped: "Close,timestamp 50,1700000000000000002 100,1700000000000000001 75,1700000000000000003",
  coded: day("Date,permno,Close @1,9,100 @1,10,8 @2,9,50 @2,10,10"),
  unnamed: day("Date,Close @1,100 @1,8 @2,50 @2,10 @3,60 @3,9"),
  ledger: day("Date,Close @1,1 @1,2 @2,3 @3,4 @3,5 @3,6 @4,7"),
  blank: "a,Firm,Close 1,,1 2,,2",
  typed: "Firm,Close Bolt,1 Acme,2 bolt.,3",
  gap: day("Date,Close,Open @1,100,1 @2,,2 @3,75,3"),
};

/** Takes the first remedy until no warning is left, and gives what was changed, with the last answer. */
async function settle(file, text) {
  let [options, skipNaN, changes] = [{}, false, []];
  for (;;) {
    const { values, warnings } = await ask(text, { x: await table(FILES[file], options) }, { skipNaN });
    if (warnings.length === 0) return [changes.join(" "), values];
    const [remedy] = warnings[0].remedies;
    expect(changes).not.toContain(remedy.kind);
    changes.push(remedy.kind);
    if (remedy.kind === "read") options = { ...options, ...remedy.options };
    else if (remedy.kind === "by") text = remedy.formula;
    else skipNaN = true;
  }
}

test.each([
  ["falling", DRAWDOWN, "read", -0.5],
  ["shuffled", DRAWDOWN, "read", -0.5],
  ["falling", "diff(Close, 0)", "read", [-50, 30, -5]],
  ["falling", "slice(x, 0, { start: 1 }) - slice(x, 0, { stop: -1 })", "read", [-50, 30, -5]],
  ["falling", "select(Close, 0, -1)", "read", 75],
  ["falling", "rollingSum(Close, -1, 2, { minCount: 1 })", "read", [100, 150, 130, 155]],
  ["falling", "ewmMean(Close, 0, { alpha: 1 })", "read", [100, 50, 80, 75]],
  ["numbered", DRAWDOWN, "read", -0.5],
  ["stamped", DRAWDOWN, "read", -0.5],
  ["coded", DRAWDOWN, "by", [-0.5, 0]],
  ["stacked", DRAWDOWN, "by", [-0.5, 0]],
  ["interleaved", DRAWDOWN, "by", [-0.5, 0]],
  ["ticks", DRAWDOWN, "by", [-0.5, 0]],
  ["undated", DRAWDOWN, "by", [-0.5, 0]],
  ["stackedFalling", DRAWDOWN, "read by", [-0.5, 0]],
  ["stacked", "amax(cumsum(x, 0, {}))", "by", [150, 18]],
  ["stacked", "cumsum(Close - amin(Close), 0, { reverse: false, })", "by", [92, 134, 0, 2]],
  ["gap", DRAWDOWN, "skipNaN", -0.25],
  ["gap", "amin(Close / cummax(Close, 0).values - 1, 0, { skipNaN: true })", "skipNaN", -0.25],
  ["gap", "argmax(Close)", "skipNaN", 0],
  ["gap", "mean(x, 0)", "skipNaN", [87.5, 2]],
  ["rising", "sum(Close - shift(Close, 0, 1))", "skipNaN", -25],
])("on %s rows, %s is put right by: %s", async (file, text, changes, values) => {
  expect(await settle(file, text)).toEqual([changes, values]);
});

test.each([
  ["rising", DRAWDOWN],
  ["rising", "cumsum(flip(Close, 0), 0)"],
  ["rising", "rollingMean(Close, 0, 2)"],
  ["falling", "mean(Close) + amax(x, 0) * Close"],
  ["falling", "cummax(flip(Close, 0), 0)"],
  ["falling", "cummax(Close, 0, { reverse: true })"],
  ["falling", "Close / shift(Close, 0, -1)"],
  ["stacked", "mean(Close)"],
  ["stacked", "cumsum(Close, 0, { by: Firm })"],
  ["stacked", "cumsum(Close, 0, { starts: Firm.ids != shift(Firm.ids, 0, 1) })"],
  ["trades", "cumsum(Close, 0)"],
  ["ledger", "cumsum(Close, 0)"],
  ["gap", "topk(nanToNum(Close, { nan: -Infinity }), 1, 0)"],
  ["bonds", "cumsum(Close, 0)"],
  ["gap", "cumsum(x * 2, 1, { skipNaN: true })"],
  ["gap", "sum(Open)"],
  ["gap", "sum(Close > 80)"],
  ["gap", "sum(isnan(Close) ? 0 : Close)"],
  ["gap", "argmax(forwardFill(Close, 0))"],
  ["gap", "sum(Close, 0, { skipNaN: false })"],
])("on %s rows, %s has no warning", async (file, text) => {
  expect((await ask(text, { x: await table(FILES[file]) })).warnings).toEqual([]);
});

test.each([
  ["stacked", "diff(Close, 0)", /2 series.*shift\(x, 0, 1, \{ by: Firm \}\)/],
  ["gap", "rollingMean(Close, 0, 2)", /"Close" has a gap.*minCount/],
  ["unnamed", "cumsum(Close, 0)", /2 rows share each "Date"/],
  ["blank", "sum(Close, 0, { by: Firm })", /"Firm" is empty/],
  ["typed", "sum(Close, 0, { by: Firm })", /"Bolt" and "bolt." are different groups/],
  ["gap", "topk(Close, 1, 0)", /topk takes NaN for the greatest.*nanToNum/],
  ["gap", "softmax(Close, 0)", /all NaN.*forwardFill/],
])("on %s rows, %s is told what to write", async (file, text, advice) => {
  const { warnings } = await ask(text, { x: await table(FILES[file]) });
  expect(warnings).toEqual([{ problem: expect.stringMatching(advice), remedies: [] }]);
});

describe("two tables", async () => {
  const [rising, falling] = [await table(FILES.rising), await table(FILES.falling)];

  test("whose dates differ row by row are not paired in silence", async () => {
    const { warnings, labels } = await ask("x - y", { x: rising, y: falling });
    expect(labels).toEqual([null]);
    expect(warnings).toMatchObject([
      {
        problem: expect.stringContaining("row 0"),
        remedies: [{ inputs: ["y"], options: { sortBy: "Date" } }],
      },
    ]);
  });

  test.each([
    [
      "x - y",
      day("Date,Firm,a @1,A,1 @1,B,2 @2,A,3 @2,B,4"),
      day("Date,Firm,a @1,B,2 @1,A,1 @2,B,4 @2,A,3"),
      /row 0 is "A" in x and "B" in y/,
    ],
    ["sum(y, 0, { by: id })", "id,a A,1 B,2", "id,a B,2 A,1", /row 0 is "B" in y and "A" in x/],
    ["x - y", "a,b 1,2 3,4", "b,a 2,1 4,3", /column 0 is "a" in x and "b" in y/],
    ["x * y", "a,b 1,2 3,4", "c,d 2,1 4,3", /^$/],
  ])("%s of %s and %s", async (text, x, y, problem) => {
    const { warnings } = await ask(text, { x: await table(x), y: await table(y) });
    expect(warnings.map((each) => each.problem).join()).toMatch(problem);
  });

  test("in the same wrong order are both sorted", async () => {
    const { warnings } = await ask("cumsum(x - y, 0)", { x: falling, y: await table(FILES.falling) });
    expect(warnings).toMatchObject([{ remedies: [{ inputs: ["x", "y"] }] }]);
  });
});

test("skipNaN is only a default", async () => {
  const inputs = { x: await table(FILES.gap) };
  const { results } = await ask("[sum(Close), sum(Close, 0, { skipNaN: false }), exp(0)]", inputs, {
    skipNaN: true,
  });
  expect(results.map(({ tensor }) => tensor.item())).toEqual([175, Number.NaN, 1]);
});
