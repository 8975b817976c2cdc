// Runs in the browser. Results are plain data, for the test to judge.
import { runConformance } from "../../packages/conformance/src/index.js";
import { checkAgainstReference } from "../../packages/conformance/src/internal.js";
import { createExecutor, mul, tensor } from "../../packages/opfuse/src/index.js";

globalThis.checks = {
  async conform({ config, graphs, names }) {
    const executor = await createExecutor(config);
    const filter = (name) => names.includes(name);
    const { passed, failed, skipped } = await runConformance(executor, { filter });
    const ops = [...(await checkAgainstReference(executor, graphs)).keys()];
    await executor.dispose();
    return { backend: executor.backend, isolated: crossOriginIsolated, passed, failed, skipped, ops };
  },

  /** The codes with which gpu:gpujs rejects once its context is lost. */
  async loseContext() {
    const { getContext } = OffscreenCanvas.prototype;
    let gl: WebGL2RenderingContext;
    OffscreenCanvas.prototype.getContext = function (...args) {
      const context = getContext.apply(this, args);
      gl ??= context;
      return context;
    };
    const executor = await createExecutor({ backend: "gpu:gpujs" });
    const resident = await executor.evaluate(mul(tensor([1, 2]), 2), { resident: true });
    gl.getExtension("WEBGL_lose_context").loseContext();
    const outcomes = await Promise.allSettled([resident.read(), executor.evaluate(mul(resident, 2))]);
    return outcomes.map(({ reason }) => reason?.code);
  },
};
