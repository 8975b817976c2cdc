// What a user is told on a machine that has the webgpu package and cannot use it.
import { expect, test, vi } from "vitest";
import { gpu } from "../src/index.js";

const unavailable = (message) => ({ code: "BACKEND_UNAVAILABLE", message: expect.stringMatching(message) });

test("an old C library is named as the cause, with a system that will do", async () => {
  const dlopen = vi.spyOn(process, "dlopen").mockImplementation(() => {
    throw new Error(
      "/lib/x86_64-linux-gnu/libc.so.6: version `GLIBC_2.34' not found (required by dawn.node)",
    );
  });
  await expect(gpu().open()).rejects.toMatchObject(
    unavailable(/^Dawn.*needs glibc 2\.34.*Debian 12.*not found/),
  );
  dlopen.mockRestore();
});

test.runIf(process.platform === "linux")(
  "with no adapter, an NVIDIA machine is told of its driver file",
  async () => {
    vi.doMock("webgpu", () => ({ create: () => ({ requestAdapter: async () => null }) }));
    await expect(gpu().open()).rejects.toMatchObject(
      unavailable(/libvulkan1.*nvidia_icd\.json.*libEGL_nvidia\.so\.0.*VK_DRIVER_FILES/),
    );
  },
);
