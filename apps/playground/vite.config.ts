import { defaultClientConditions, defineConfig } from "vite";

// An isolated page may share memory with workers, which the CPU backend's threads need.
const headers = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export default defineConfig({
  base: "./",
  resolve: { conditions: ["opfuse-source", ...defaultClientConditions] },
  // gpu.js, which loads on demand, is past the default.
  build: { chunkSizeWarningLimit: 1000 },
  server: { headers },
});
