import { tensor } from "opfuse";
import { encodeTensors } from "opfuse/io";
import { describe, expect, test } from "vitest";
import { skipsBrowser } from "../../../test/support/browser.js";
import { RECIPES } from "../src/recipes.js";
import { csv, playground } from "./support.js";

const PRICES = csv(
  "Date,Open,High,Low,Close,Adj Close,Volume",
  ...Array.from(
    { length: 28 },
    (_, day) => `2024-02-${String(day + 1).padStart(2, "0")},9,12,8,10,${day === 9 ? 75 : 100},123456789`,
  ),
);

describe.skipIf(skipsBrowser("the playground's slow tests"))("the playground", () => {
  const ui = playground();
  const { shown, rows, choose, type, recipe, press } = ui;

  test("times every backend on request", async () => {
    await press("Time every backend");
    await shown("#timings td:first-child").toEqual(["cpu:wasm", "gpu:webgpu", "gpu:gpujs", "reference"]);
    await shown("#timings td:nth-child(2)").toEqual(Array(4).fill(expect.stringMatching(/\d ms/)));
  });

  test("offers a cast for a float64 table on WebGPU, which then runs", async () => {
    await recipe("Worst drawdown");
    await choose({ "prices.csv": PRICES });
    await ui.page.selectOption("#backend", "gpu:webgpu");
    await shown("#error .problem").toEqual([expect.stringMatching(/float64.*gpu:webgpu\.$/)]);
    await ui.page.locator("#error").getByRole("button", { name: "Cast the data to float32" }).click();
    await shown("#results li").toEqual(["worst: float32 []"]);
    await rows().toEqual(["worst", "-0.25"]);
    await shown("#kernels pre").toContainEqual(expect.stringContaining("@compute"));
    await ui.page.selectOption("#backend", "cpu:wasm");
    await ui.page.uncheck("#float32");
  });

  test("a link to a backend that the browser lacks offers one that it has", async () => {
    await ui.page.addInitScript(() => delete Navigator.prototype.gpu);
    await ui.page.goto(new URL("?#formula=1%2B1&backend=gpu:webgpu", ui.page.url()).href);
    await press("Run on cpu:wasm");
    await rows().toEqual(["result", "2"]);
  });

  test.each(["parquet", "arrow"])("reads %s", async (format) => {
    const high = format.length;
    await type("amax(high - low)");
    await choose({
      [`t.${format}`]: await encodeTensors({ low: tensor([1, 0]), high: tensor([2, high]) }, { format }),
    });
    await rows().toEqual(["result", String(high)]);
  });

  test("long work shows that it is busy, and can be cancelled", async () => {
    await type("sum(sin(randn([2000000000], { seed: 1 })))");
    await shown("#doing").toEqual(["Running on cpu:wasm"]);
    await press("Cancel");
    await shown("#warnings .problem").toEqual(["It was cancelled."]);
    expect([await ui.page.isVisible("#busy"), await ui.page.locator("#results *").count()]).toEqual([
      false,
      0,
    ]);
    await type("amin(low) + 3");
    await rows().toEqual(["result", "3"]);
  });

  test("a read can be cancelled, and run again", async () => {
    await ui.page.evaluate(() => {
      const file = new File(["low\n", "12.5\n".repeat(2e6)], "long.csv");
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(file);
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
      setTimeout(() => document.getElementById("cancel").click());
    });
    await shown("#warnings .problem").toEqual(["It was cancelled."]);
    await press("Run again");
    await rows().toEqual(["result", "15.5"]);
  });

  test.each([
    ["the samples", {}],
    ["a file", { "prices.csv": PRICES }],
  ])("on a phone, every recipe runs on %s, fits, and has targets for a finger", async (_, files) => {
    await ui.visit(undefined, { viewport: { width: 360, height: 740 }, hasTouch: true });
    await choose(files);
    await shown(".card strong").toEqual(Object.keys(files));
    await ui.page.getByText("Ops", { exact: true }).click();
    for (const name of RECIPES.keys()) {
      const before = await ui.page.locator("#graph > *").elementHandle();
      await recipe(name);
      await before.waitForElementState("hidden");
      expect(await ui.page.textContent("#error"), name).toBe("");
      expect(await ui.page.evaluate(() => document.documentElement.scrollWidth), name).toBe(360);
    }
    const small = await ui.page
      .locator("button, select, summary, label, textarea, input:not([type=checkbox], [type=file])")
      .evaluateAll((all) =>
        all
          .filter((each) => each.checkVisibility() && Math.min(each.offsetWidth, each.offsetHeight) < 44)
          .map((each) => each.outerHTML),
      );
    expect(small).toEqual([]);
  });
});
