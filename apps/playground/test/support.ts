import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "vite";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launchBrowser, serve } from "../../../test/support/browser.js";

/** For a busy machine. */
export const PATIENCE = { timeout: 60_000 };

export const csv = (...lines) => `${lines.join("\n")}\n`;

/** Builds the page and opens it for the tests of one suite, which share it. */
export function playground() {
  const outDir = mkdtempSync(join(tmpdir(), "opfuse-playground-"));
  const errors = [];
  let [server, browser] = [];

  const self = {
    page: undefined,
    folder: outDir,
    /** As someone else would: with nothing stored. */
    async visit(url = server.url, options = {}) {
      await self.page?.context().close();
      const context = await browser.newContext({
        permissions: ["clipboard-read", "clipboard-write"],
        ...options,
      });
      context.setDefaultTimeout(PATIENCE.timeout);
      self.page = await context.newPage();
      self.page.on("pageerror", (error) => errors.push(error));
      await self.page.goto(url);
    },
    shown: (selector) => expect.poll(() => self.page.locator(selector).allTextContents(), PATIENCE),
    /** The rows of the results' tables, with a space between cells. */
    rows: () =>
      expect.poll(
        () =>
          self.page
            .locator("#results .grid tr")
            .evaluateAll((rows) =>
              rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" ")),
            ),
        PATIENCE,
      ),
    choose: (files) =>
      self.page.setInputFiles(
        "#files",
        Object.entries(files).map(([name, content]) => ({
          name,
          mimeType: "application/octet-stream",
          buffer: Buffer.from(content),
        })),
      ),
    type: (formula) => self.page.fill("#formula", formula),
    recipe: (label) => self.page.selectOption("#recipe", { label }),
    press: (name) => self.page.getByRole("button", { name }).first().click(),
  };

  beforeAll(async () => {
    await build({
      root: fileURLToPath(new URL("..", import.meta.url)),
      logLevel: "error",
      build: { outDir },
    });
    [server, browser] = [await serve(outDir, { isolated: true }), await launchBrowser()];
    await self.visit();
  });
  afterEach(() => expect(errors).toEqual([]));
  afterAll(async () => {
    await browser?.close();
    await server?.close();
    rmSync(outDir, { recursive: true });
  });
  return self;
}
