import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, inject, test } from "vitest";
import { published, ROOT } from "../../apps/release/src/workspace.js";
import { pnpm, run } from "./shell.js";

/** A registry on the loopback address that already has every package's present version. */
async function standInRegistry() {
  const uploads = [];
  const server = createServer(async (request, response) => {
    const name = decodeURIComponent(request.url.slice(1));
    const { version } = published.get(name)?.manifest ?? {};
    if (request.method === "PUT") uploads.push(...Object.values((await json(request)).versions));
    const body = { name, "dist-tags": { latest: version }, versions: { [version]: { name, version } } };
    response.writeHead(version ? 200 : 404, { "Content-Type": "application/json" }).end(JSON.stringify(body));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    uploads,
    host: `127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}

test("a changeset for one package publishes that package alone", async () => {
  const clone = join(inject("scratch"), "release");
  await run(ROOT, "git", ["clone", "--quiet", ".", clone]);
  await run(clone, "npm", ["run", "setup"]);
  await run(clone, "git", ["rm", "--quiet", "--ignore-unmatch", ".changeset/*.md"]);
  writeFileSync(join(clone, ".changeset/fix.md"), '---\n"@opfuse/io": patch\n---\n\nFix a reader.\n');
  await run(clone, "npm", ["run", "release:version"]);

  const registry = await standInRegistry();
  const url = `http://${registry.host}/`;
  const settings = [`registry=${url}`, `//${registry.host}/:_authToken=none`];
  const userconfig = join(inject("scratch"), "npmrc");
  writeFileSync(userconfig, settings.join("\n"));
  // With a configuration of its own, the publisher knows no other registry and none of the user's tokens.
  const env = {
    npm_config_registry: url,
    "npm_config_@opfuse:registry": url,
    NPM_CONFIG_REGISTRY: url,
    npm_config_userconfig: userconfig,
    NPM_CONFIG_USERCONFIG: userconfig,
  };
  const path = (await pnpm(clone, ["exec", "node", "--print", "process.env.PATH"])).trim();
  await run(clone, "changeset", ["publish", "--no-git-tag"], { ...env, PATH: path }).finally(registry.close);

  const versionOf = (name) => published.get(name).manifest.version;
  expect(registry.uploads).toMatchObject([
    {
      name: "@opfuse/io",
      version: versionOf("@opfuse/io").replace(/\d+$/, (patch) => Number(patch) + 1),
      peerDependencies: { "@opfuse/core": `^${versionOf("@opfuse/core")}` },
    },
  ]);
});
