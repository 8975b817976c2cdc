import type { Shape, TypedArray } from "opfuse";
import type { Driver } from "../protocol.js";
import { formulaFor, peerVersion, pickFromOnlyResult, requirePeer } from "./library.js";

/** Calls consume their arguments, so each use takes a `ref`. */
interface JaxArray {
  readonly ref: JaxArray;
  dataSync(): Float32Array;
  blockUntilReady(): Promise<unknown>;
  dispose(): void;
}

type JaxFunction = (...args: (JaxArray | number)[]) => JaxArray;

interface Jax {
  init(device: string): Promise<unknown>;
  defaultDevice(device: string): void;
  jit(compute: (x: JaxArray, y: JaxArray) => JaxArray): JaxFunction;
  numpy: Record<"exp" | "log" | "multiply" | "subtract" | "sum" | "equal" | "where", JaxFunction> & {
    array(data: TypedArray, options: { shape: Shape }): JaxArray;
  };
}

export default async function jaxJs(): Promise<Driver> {
  const { init, defaultDevice, jit, numpy: np }: Jax = requirePeer("@jax-js/jax");
  await init("wasm");
  defaultDevice("wasm");
  return {
    prepare(task, inputs) {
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
        run() {
          result?.dispose();
          result = compiled(x.ref, y.ref);
          return result.blockUntilReady();
        },
        read: (positions) => pickFromOnlyResult(result.ref.dataSync(), positions),
        dispose() {
          for (const array of [x, y, result]) array?.dispose();
        },
      };
    },
    describe: () =>
      `${peerVersion("@jax-js/jax")}, jit on wasm; its threads need Web Workers, which Node lacks`,
  };
}
