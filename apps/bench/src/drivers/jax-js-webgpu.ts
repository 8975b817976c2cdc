import { installWebGpu } from "../gpu/dawn.js";
import { type Driver, Lacks } from "../protocol.js";
import { formulaFor, peerVersion, pickFromOnlyResult, requirePeer } from "./library.js";

interface Lazy {
  /** Calls consume their arguments, and this is one more use. */
  readonly ref: Lazy;
  data(): Promise<Float32Array>;
  blockUntilReady(): Promise<unknown>;
  dispose(): void;
}

interface JaxOnGpu {
  init(device: string): Promise<string[]>;
  defaultDevice(device: string): void;
  getWebGPUDevice(): GPUDevice;
  jit(compute: (x: Lazy, y: Lazy) => Lazy): (...args: Lazy[]) => Lazy;
  numpy: Record<string, (...args: unknown[]) => Lazy>;
}

export default async function jaxJsOnWebGpu(): Promise<Driver> {
  await installWebGpu();
  const jax: JaxOnGpu = requirePeer("@jax-js/jax");
  if (!(await jax.init("webgpu")).includes("webgpu")) throw new Error("WebGPU has no adapter");
  jax.defaultDevice("webgpu");
  const device = jax.getWebGPUDevice();
  const op =
    (name: string) =>
    (...args: (Lazy | number)[]): Lazy =>
      jax.numpy[name](...args.map((arg) => (typeof arg === "number" ? arg : arg.ref)));
  const [exp, log, mul, sub, sum, equal, where] = [
    "exp",
    "log",
    "multiply",
    "subtract",
    "sum",
    "equal",
    "where",
  ].map(op);
  const keepZeros = (x: Lazy, otherwise: Lazy): Lazy => where(equal(x, 0), 0, otherwise);

  return {
    prepare(task, inputs) {
      if (task.queued) throw new Lacks("it starts work only when it is waited for, so it cannot queue");
      const compiled = jax.jit(formulaFor<Lazy>(task, { exp, log, mul, sub, sum, keepZeros }));
      const arrays = inputs.map((data) => jax.numpy.array(data, { shape: task.shape }));
      const results: Lazy[] = [];
      return {
        async run() {
          results.pop()?.dispose();
          results.push(compiled(...arrays.map(({ ref }) => ref)));
          await results[0].blockUntilReady();
          await device.queue.onSubmittedWorkDone();
        },
        read: async (positions) => pickFromOnlyResult(await results[0].ref.data(), positions),
        dispose: () => [...arrays, ...results].map((array) => array.dispose()),
      };
    },
    describe: () => `${peerVersion("@jax-js/jax")}, jit on ${device.adapterInfo.description}`,
  };
}
