import { sizeOf } from "@opfuse/core/internal";
import type { Shape, TypedArray } from "opfuse";
import type { Driver, Task } from "../protocol.js";
import { formulaFor, peerVersion, pickFromOnlyResult, requirePeer } from "./library.js";

interface Session {
  run(feeds: object, fetches: object): Promise<{ result: { data: Float32Array } }>;
  release(): Promise<void>;
}

interface Runtime {
  Tensor: new (type: "float32", data: TypedArray, shape: Shape) => object;
  InferenceSession: { create(model: Uint8Array, options: object): Promise<Session> };
}

// Values of ONNX's TensorProto.DataType and AttributeProto.AttributeType.
const [FLOAT, INT64, INT_ATTRIBUTE] = [1, 7, 2];

/** An ONNX model from `x` and `y` to `result`. */
function modelFor(task: Task, resultShape: Shape): Uint8Array {
  const node: { opType: string; input: string[]; output: string[]; attribute?: object[] }[] = [];
  const add = (opType: string, input: string[], attribute?: object[]): string => {
    const name = `value${node.length}`;
    node.push({ opType, input, output: [name], attribute });
    return name;
  };
  formulaFor<string>(task, {
    exp: (x) => add("Exp", [x]),
    log: (x) => add("Log", [x]),
    mul: (a, b) => add("Mul", [a, b]),
    sub: (a, b) => add("Sub", [a, b]),
    sum: (x) => add("ReduceSum", [x, "axes"], [{ name: "keepdims", type: INT_ATTRIBUTE, i: 0 }]),
    keepZeros: (x, otherwise) => add("Where", [add("Equal", [x, "zero"]), "zero", otherwise]),
  })("x", "y");
  node[node.length - 1].output = ["result"];

  const declare = (name: string, shape: Shape): object => ({
    name,
    type: { tensorType: { elemType: FLOAT, shape: { dim: shape.map((dimValue) => ({ dimValue })) } } },
  });
  const graph = {
    name: task.workload,
    node,
    input: [declare("x", task.shape), declare("y", task.shape)],
    output: [declare("result", resultShape)],
    initializer: [
      { name: "zero", dataType: FLOAT, dims: [], floatData: [0] },
      { name: "axes", dataType: INT64, dims: [1], int64Data: [task.axis] },
    ],
  };
  const { ModelProto } = requirePeer("onnx-proto").onnx;
  return ModelProto.encode({ irVersion: 8, opsetImport: [{ version: 17 }], graph }).finish();
}

export default function onnxruntime({ threads }: { threads: number }): Driver {
  const { Tensor, InferenceSession }: Runtime = requirePeer("onnxruntime-node");
  return {
    async prepare(task, inputs) {
      const shape = task.workload === "kl" ? [task.shape[1 - task.axis]] : task.shape;
      const session = await InferenceSession.create(modelFor(task, shape), {
        intraOpNumThreads: threads,
        graphOptimizationLevel: "all",
      });
      const [x, y] = inputs.map((data) => new Tensor("float32", data, task.shape));
      const fetches = { result: new Tensor("float32", new Float32Array(sizeOf(shape)), shape) };
      let latest: Float32Array;
      return {
        async run() {
          latest = (await session.run({ x, y }, fetches)).result.data;
        },
        read: (positions) => pickFromOnlyResult(latest, positions),
        dispose: () => session.release(),
      };
    },
    describe: () => `${peerVersion("onnxruntime-node")}, ${threads} threads, preallocated output`,
  };
}
