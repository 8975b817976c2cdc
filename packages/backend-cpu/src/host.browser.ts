import type { Host } from "./host.js";

export const host: Host = {
  cores: () => navigator.hardwareConcurrency,
  canShareMemory: () => globalThis.crossOriginIsolated === true,

  spawn(source, { message, died }) {
    // A blob needs nothing of the application's bundler.
    const url = URL.createObjectURL(new Blob([`(${source})(self)`], { type: "text/javascript" }));
    const worker = new Worker(url);
    worker.onmessage = ({ data }) => message(data);
    worker.onerror = (event) => died(event.message ?? "it did not start");
    return {
      post: (data) => worker.postMessage(data),
      setAwaited() {},
      terminate() {
        worker.terminate();
        URL.revokeObjectURL(url);
      },
    };
  },

  openNative: () => Promise.reject(new Error("it needs Node.")),
};
