// The two software Vulkan drivers that stand in for a GPU. Dawn picks its driver once, so a test file can use only one.
import { existsSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromiumPath } from "../../../test/support/browser.js";
import { skipsWithout } from "../../../test/support/programs.js";
import { webGpu } from "../src/host.node.js";

const DRIVERS = {
  SwiftShader: {
    manifests: ["/usr/lib/chromium", ...(chromiumPath ? [dirname(realpathSync(chromiumPath))] : [])].map(
      (folder) => join(folder, "vk_swiftshader_icd.json"),
    ),
    remedy: "On Debian, run: apt-get install chromium libvulkan1",
  },
  lavapipe: {
    manifests: [
      fileURLToPath(
        new URL(
          `../../../.cache/lavapipe/share/vulkan/icd.d/lvp_icd.${process.arch === "x64" ? "x86_64" : "aarch64"}.json`,
          import.meta.url,
        ),
      ),
    ],
    remedy:
      "With libvulkan1 installed, run: micromamba create -y -p ./.cache/lavapipe -c conda-forge mesa-lavapipe",
  },
};

/** Selects a driver, and says whether its tests must be skipped. */
export async function skipsDriver(name, tests) {
  const { manifests, remedy } = DRIVERS[name];
  const manifest = manifests.find(existsSync);
  process.env.VK_DRIVER_FILES = manifest;
  // Halves the time that lavapipe takes to compile. Mesa's own rewrites, which break NaN, stay on.
  process.env.GALLIVM_PERF = "nopt";
  process.env.XDG_RUNTIME_DIR ??= tmpdir();
  const adapter = manifest && (await (await webGpu()).requestAdapter());
  return skipsWithout(adapter, `${tests} on ${name}`, remedy);
}

/** A real device, seen through `overrides`. `limits` may only lower the real ones. */
export async function deviceWith({ limits = {}, requiredFeatures = [], ...overrides } = {}) {
  const device = await (await (await webGpu()).requestAdapter()).requestDevice({ requiredFeatures });
  const lowered = new Proxy(limits, { get: (_, name) => limits[name] ?? device.limits[name] });
  // Dawn spins a core while it waits for a pipeline, which would double what these tests cost.
  const createComputePipelineAsync = async (descriptor) => device.createComputePipeline(descriptor);
  return new Proxy(device, {
    get(_, name) {
      if (name === "limits") return lowered;
      if (name in overrides) return overrides[name](device);
      if (name === "createComputePipelineAsync") return createComputePipelineAsync;
      return typeof device[name] === "function" ? device[name].bind(device) : device[name];
    },
  });
}
