// A Temporal server of the tests' own, on the loopback address.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, vi } from "vitest";
import { onPath, skipsWithout } from "./programs.js";

const INSTALLED = fileURLToPath(new URL("../../.cache/tools/temporal/bin/temporal", import.meta.url));
const TEMPORAL = existsSync(INSTALLED) ? INSTALLED : onPath("temporal");

export const skipsTemporal = skipsWithout(
  TEMPORAL,
  "the tests of --temporal",
  "Run .ci/tools, or put Temporal's command on the PATH (conda-forge's temporalio-cli).",
);

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Serves for the tests of the enclosing `describe`. */
export function useTemporal() {
  const temporal = {
    address: "",
    /** Runs Temporal's own command against the server. */
    ask: (...args) => spawnSync(TEMPORAL, [...args, "--address", temporal.address], { encoding: "utf8" }),
  };
  const stopped = new AbortController();
  beforeAll(async () => {
    const port = await freePort();
    temporal.address = `127.0.0.1:${port}`;
    const flags = ["--headless", "--ip", "127.0.0.1", "--port", String(port)];
    // Otherwise it asks its makers for the latest version.
    const offline = ["--dynamic-config-value", "frontend.enableServerVersionCheck=false"];
    const server = spawn(TEMPORAL, ["server", "start-dev", ...flags, ...offline], { stdio: "ignore" });
    stopped.signal.onabort = () => server.kill("SIGKILL");
    const isUp = () => temporal.ask("workflow", "list").status === 0;
    await vi.waitUntil(isUp, { timeout: 100_000, interval: 300 });
  });
  afterAll(() => stopped.abort());
  return temporal;
}
