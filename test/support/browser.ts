// Headless Chromium for tests, and a loopback server to give it pages.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";
import { onPath, skipsWithout } from "./programs.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export const chromiumPath = process.env.OPFUSE_CHROMIUM
  ? [process.env.OPFUSE_CHROMIUM].find(existsSync)
  : onPath(...NAMES);

export const skipsBrowser = (tests) =>
  skipsWithout(chromiumPath, tests, "Install Chromium (apt-get install chromium), or set OPFUSE_CHROMIUM.");

/** Without `webgpu`, pages get no adapter, as in a browser that has only WebGL2. */
export function launchBrowser({ webgpu = true } = {}) {
  const args = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    ...(webgpu ? ["--enable-unsafe-webgpu"] : []),
  ];
  return chromium.launch({ executablePath: chromiumPath, args });
}

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

/** Serves a folder at the `url` that it gives. `isolated` pages may share memory with their workers. */
export async function serve(folder, { isolated = false } = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const file = join(folder, pathname.endsWith("/") ? `${pathname}index.html` : pathname);
    const body = await readFile(file).catch(() => undefined);
    const type = TYPES[extname(file)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "Content-Type": type, ...(isolated && ISOLATION) }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}
