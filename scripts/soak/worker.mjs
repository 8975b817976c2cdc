// Checks the batches of graphs that the soak sends it. Its executors stay open, and so keep their kernels.
import { createExecutor } from "../../packages/opfuse/dist/index.js";
import { CHECKS } from "./checks.mjs";

const executors = new Map();

function opened(config) {
  const key = JSON.stringify(config);
  if (!executors.has(key)) executors.set(key, createExecutor(config));
  return executors.get(key);
}

process.on("message", async ({ check, config, options }) => {
  const open = (more = {}) => opened({ ...config, ...more, cpu: { ...config.cpu, ...more.cpu } });
  try {
    const coverage = await CHECKS[check](open, options);
    process.send({ coverage: [...coverage] });
  } catch (error) {
    process.send({ failure: error.message });
  }
});
process.on("disconnect", () => process.exit());
