import type { Shape, TypedArray } from "opfuse";
import { installWebGpu } from "../gpu/dawn.js";
import { type Driver, Lacks } from "../protocol.js";
import { formulaFor, peerVersion, pickFromOnlyResult, requirePeer } from "./library.js";

/** Calls consume their arguments, so each use takes a `ref`. */
interface JaxArray {
  readonly ref: JaxArray;
  data(): Promise<Float32Array>;
  blockUntilReady(): Promise<unknown>;
  dispose(): void;
}

type JaxFunction = (...args: (JaxArray | number)[]) => JaxArray;

interface Jax {
  init(device: string): Promise<string[]>;
  defaultDevice(device: string): void;
  getWebGPUDevice(): GPUDevice;
  jit(compute: (x: JaxArray, y: JaxArray) => JaxArray): JaxFunction;
  numpy: Record<"exp" | "log" | "multiply" | "subtract" | "sum" | "equal" | "where", JaxFunction> & {
    array(data: TypedArray, options: { shape: Shape }): JaxArray;
  };
}

export default async function jaxJs({ device = "wasm" }: { device?: "wasm" | "webgpu" }): Promise<Driver> {
  if (device === "webgpu") await installWebGpu();
  const { init, defaultDevice, getWebGPUDevice, jit, numpy: np }: Jax = requirePeer("@jax-js/jax");
  if (!(await init(device)).includes(device)) throw new Error(`its ${device} backend did not start`);
  defaultDevice(device);
  const gpu = device === "webgpu" ? getWebGPUDevice() : undefined;
  return {
    prepare(task, inputs) {
      if (task.queued) throw new Lacks("it starts work only when it is waited for, so it cannot queue");
      const compiled = jit(
        formulaFor<JaxArray>(task, {
          exp: (x) => np.exp(x.ref),
          log: (x) => np.log(x.ref),
          mul: (a, b) => np.multiply(a.ref, b.ref),
          sub: (a, b) => np.subtract(a.ref, b.ref),
          sum: (x, axis) => np.sum(x.ref, axis),
          keepZeros: (x, otherwise) => np.where(np.equal(x.ref, 0), 0, otherwise.ref),
        }),
      );
      const [x, y] = inputs.map((data) => np.array(data, { shape: task.shape }));
      let result: JaxArray;
      return {
        async run() {
          result?.dispose();
          result = compiled(x.ref, y.ref);
          await result.blockUntilReady();
          await gpu?.queue.onSubmittedWorkDone();
        },
        read: async (positions) => pickFromOnlyResult(await result.ref.data(), positions),
        dispose() {
          for (const array of [x, y, result]) array?.dispose();
        },
      };
    },
    describe: () =>
      `${peerVersion("@jax-js/jax")}, jit on ${gpu?.adapterInfo.device ?? "wasm; its threads need Web Workers, which Node lacks"}`,
  };
}
