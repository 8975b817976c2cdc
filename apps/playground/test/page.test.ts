import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { tensor } from "opfuse";
import { encodeTensors } from "opfuse/io";
import { build } from "vite";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { launchBrowser, serve, skipsBrowser } from "../../../test/support/browser.js";
import { RECIPES } from "../src/recipes.js";

describe.skipIf(skipsBrowser("the playground's tests"))("the playground", () => {
  const outDir = mkdtempSync(join(tmpdir(), "opfuse-playground-"));
  const errors = [];
  let [server, browser, page] = [];

  beforeAll(async () => {
    await build({
      root: fileURLToPath(new URL("..", import.meta.url)),
      logLevel: "error",
      build: { outDir },
    });
    [server, browser] = [await serve(outDir, { isolated: true }), await launchBrowser()];
    page = await browser.newPage();
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(server.url);
  });
  afterEach(() => expect(errors).toEqual([]));
  afterAll(async () => {
    await browser?.close();
    await server?.close();
    rmSync(outDir, { recursive: true });
  });

  const shown = (selector) =>
    expect.poll(() => page.locator(selector).allTextContents(), { timeout: 60_000 });
  const choose = (name, content) =>
    page.setInputFiles("#files", {
      name,
      mimeType: "application/octet-stream",
      buffer: Buffer.from(content),
    });

  test("opens on a recipe, with its kernel, source, plot and timings", async () => {
    await shown("svg .title").toEqual(["kernel 1"]);
    await shown(".op").toEqual(["cummax", "div", "sub(1, ·)", "mul(100, ·)"]);
    await shown(".u-legend .u-label").toEqual(["index", "price", "peak", "drawdown"]);
    expect(await page.textContent("#kernels pre")).toContain("f32x4");
    await shown("#timings td:first-child").toEqual(["cpu:wasm", "gpu:webgpu", "gpu:gpujs", "reference"]);
    const time = expect.stringMatching(/\d ms/);
    // Whether there is a WebGPU adapter depends on the machine.
    await shown("#timings td:nth-child(2)").toEqual([time, expect.any(String), time, time]);
  });

  test("reads a dropped CSV, and outlines each kernel around its own ops", async () => {
    await page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["day;price\r\nMon;1,5\r\nTue;4\r\nWed;2\r\n"], "prices.csv"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    });
    await page.fill("#formula", "amax(cumsum(4 - x, 0, { reverse: true }) * cumsum(x, 0))");
    await shown("#results li").toEqual(["result: float64 [] = 15"]);
    const outlined = await page.evaluate(() => {
      const box = (element) => element.getBoundingClientRect();
      const within = (a, b) => a.left > b.left && a.right < b.right && a.top > b.top && a.bottom < b.bottom;
      return [...document.querySelectorAll(".kernel")].map((kernel) =>
        [...document.querySelectorAll(".op, .data")]
          .filter((node) => within(box(node), box(kernel)))
          .map((node) => node.textContent),
      );
    });
    expect(outlined).toEqual([
      ["sub(4, ·)", "cumsum"],
      ["cumsum", "mul", "amax"],
    ]);
    expect(await page.locator(".edge").count()).toBe(7);
  });

  test("says what is wrong with a file or a formula, and takes the remedy", async () => {
    await choose("titled.csv", "Report\na,b\n1,2\n3,4\n");
    await shown("#file-error").toEqual([expect.stringContaining("skipRows: 1")]);
    await page.fill("#options", '{ "skipRows": 1 }');
    await page.fill("#formula", "sum(x) + nope");
    await shown("#error").toEqual([expect.stringContaining("column 10")]);
    await page.fill("#formula", "sum(x)");
    await shown("#results li").toEqual(["result: float64 [] = 10"]);
    await shown("[role=alert]").toEqual(["", ""]);
    await page.fill("#options", "");
    await page.locator("#options").blur();
  });

  test("keeps names from files and formulas as text", async () => {
    const markup = "<img src=x>";
    await choose(
      "model.npz",
      await encodeTensors({ [markup]: tensor([1, 2]), "0.w": tensor([3, 4]) }, { format: "npz" }),
    );
    await page.fill("#formula", `{ "${markup}": _img_src_x_ + _0_w }`);
    await shown(".u-legend .u-label").toEqual(["index", markup]);
    await shown(".data").toContain(markup);
    expect(await page.locator("img").count()).toBe(0);
  });

  test("every recipe runs, and fits a phone", async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    for (const name of Object.keys(RECIPES)) {
      const before = await page.locator("#graph > *").elementHandle();
      await page.selectOption("#recipe", name);
      await before.waitForElementState("hidden");
      expect(await page.textContent("#error"), name).toBe("");
      expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(360);
    }
  });
});
