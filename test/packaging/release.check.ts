import { mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, inject, onTestFinished, test } from "vitest";
import { published, ROOT } from "../../apps/release/src/workspace.js";
import { run } from "./shell.js";

const versionOf = (name) => published.get(name).manifest.version;

/**
 * A registry on the loopback address that already has every package's present version. It keeps every upload, and
 * sends only reads of other packages, which the release's own install makes, on to `upstream`.
 */
async function standInRegistry(upstream) {
  const uploads = [];
  const server = createServer(async (request, response) => {
    const name = decodeURIComponent(request.url.slice(1));
    if (request.method === "GET" && !published.has(name))
      return response.writeHead(302, { Location: upstream.replace(/\/$/, "") + request.url }).end();
    if (request.method === "PUT") uploads.push(...Object.values((await json(request)).versions));
    if (!published.has(name)) return response.writeHead(404).end();
    const held = [{ name, version: versionOf(name) }, ...uploads.filter((upload) => upload.name === name)];
    const versions = Object.fromEntries(held.map((manifest) => [manifest.version, manifest]));
    const body = { name, "dist-tags": { latest: held.at(-1).version }, versions };
    return response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(body));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());

  const host = `127.0.0.1:${server.address().port}`;
  const url = `http://${host}/`;
  const userconfig = join(inject("scratch"), "npmrc");
  writeFileSync(userconfig, `registry=${url}\n@opfuse:registry=${url}\n//${host}/:_authToken=none\n`);
  // With a configuration of its own, the publisher knows no other registry and none of the user's tokens.
  const env = {
    npm_config_registry: url,
    "npm_config_@opfuse:registry": url,
    NPM_CONFIG_REGISTRY: url,
    npm_config_userconfig: userconfig,
    NPM_CONFIG_USERCONFIG: userconfig,
  };
  return { uploads, url, env };
}

test("after a changeset for one package, the release script publishes and tags that package alone", async () => {
  const checkout = mkdtempSync(join(inject("scratch"), "release-"));
  const git = (...args) => run(checkout, "git", args);
  const npm = (args, env) => run(checkout, "npm", args, env);
  await git(
    "clone",
    "--quiet",
    "--no-tags",
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.com",
    ROOT,
    ".",
  );
  for (const name of published.keys()) await git("tag", `${name}@${versionOf(name)}`);
  await npm(["run", "setup"]);
  await git("rm", "--quiet", "--ignore-unmatch", ".changeset/*.md");
  writeFileSync(join(checkout, ".changeset/fix.md"), '---\n"@opfuse/io": patch\n---\n\nFix a reader.\n');
  await npm(["run", "release:version"]);

  const { uploads, url, env } = await standInRegistry((await npm(["config", "get", "registry"])).trim());
  for (const key of ["registry", "@opfuse:registry"])
    expect((await npm(["config", "get", key], env)).trim()).toBe(url);
  /** The real checks include this one, so others stand in. The checkout is left with nothing installed. */
  async function releaseWith(tests, packagingChecks) {
    await npm(["pkg", "set", `scripts.test=${tests}`, `scripts.test:packaging=${packagingChecks}`]);
    await git("add", "--all");
    await git("commit", "--quiet", "--message", "Release");
    await git("clean", "-dfx", "--quiet");
    return npm(["run", "release"], env);
  }

  await expect(releaseWith("exit 1", "exit 0")).rejects.toThrow("exit 1");
  await expect(releaseWith("exit 0", "exit 2")).rejects.toThrow("exit 2");
  expect(uploads).toEqual([]);

  expect(await releaseWith("npm run build", "exit 0")).toContain("Published.");
  const version = versionOf("@opfuse/io").replace(/\d+$/, (patch) => Number(patch) + 1);
  expect(uploads).toMatchObject([
    { name: "@opfuse/io", version, peerDependencies: { "@opfuse/core": `^${versionOf("@opfuse/core")}` } },
  ]);
  expect(await git("tag", "--points-at", "HEAD")).toBe(`@opfuse/io@${version}\n`);

  expect(await releaseWith("npm run setup", "exit 0")).toContain("No version is new.");
  expect(uploads).toHaveLength(1);
});
