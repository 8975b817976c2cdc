import type { Shape, TypedArray } from "opfuse";
import type { Driver } from "../protocol.js";
import { formulaFor, type Ops, peerVersion, pickFromOnlyResult, requirePeer } from "./library.js";

interface Tensor {
  dataSync(): Float32Array;
}

interface TensorFlow extends Omit<Ops<Tensor>, "keepZeros"> {
  setBackend(name: string): Promise<boolean>;
  enableProdMode(): void;
  tensor(data: TypedArray, shape: Shape): Tensor;
  equal(a: Tensor, b: number): Tensor;
  where(condition: Tensor, a: Tensor, b: Tensor): Tensor;
  tidy(compute: () => Tensor): Tensor;
  dispose(tensors: unknown): void;
}

export default async function tfjs(): Promise<Driver> {
  const tf: TensorFlow = requirePeer("@tensorflow/tfjs-core");
  requirePeer("@tensorflow/tfjs-backend-wasm");
  tf.enableProdMode();
  if (!(await tf.setBackend("wasm"))) throw new Error("its wasm backend did not start");
  return {
    prepare(task, inputs) {
      // `x` supplies the zeros, since a scalar would first be broadcast to full size.
      const formula = formulaFor<Tensor>(task, {
        ...tf,
        keepZeros: (x, rest) => tf.where(tf.equal(x, 0), x, rest),
      });
      const [x, y] = inputs.map((data) => tf.tensor(data, task.shape));
      let result: Tensor;
      return {
        run() {
          tf.dispose(result);
          result = tf.tidy(() => formula(x, y));
        },
        read: (positions) => pickFromOnlyResult(result.dataSync(), positions),
        dispose: () => tf.dispose([x, y, result]),
      };
    },
    describe: () => `${peerVersion("@tensorflow/tfjs-backend-wasm")}, SIMD; it has one thread in Node`,
  };
}
