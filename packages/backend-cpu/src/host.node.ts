import { Worker } from "node:worker_threads";
import { brickKernel } from "./bricks/kernel.js";
import { usableCores } from "./cores.js";
import type { Host } from "./host.js";

export const host: Host = {
  cores: usableCores,
  canShareMemory: () => true,
  brickKernel,

  spawn(source, { message, died }) {
    // The parent's flags could make this an ES module, or load the application's own hooks into it.
    const worker = new Worker(`(${source})(require("node:worker_threads").parentPort)`, {
      eval: true,
      execArgv: [],
    });
    worker.on("message", message).on("error", died);
    worker.on("exit", (code) => died(`it exited with code ${code}`));
    worker.unref();
    return {
      post: (data) => worker.postMessage(data),
      setAwaited: (awaited) => (awaited ? worker.ref() : worker.unref()),
      terminate: () => void worker.terminate(),
    };
  },

  async openNative(options, threads) {
    return (await import("./native/open.js")).openNativeEngine(options, threads);
  },
};
