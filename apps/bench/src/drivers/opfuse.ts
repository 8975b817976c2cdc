import { allocateArray, HostTensor, sizeOf } from "@opfuse/core/internal";
import {
  type Config,
  createExecutor,
  type Executor,
  type ResidentTensor,
  type Tensor,
  type TypedArray,
} from "opfuse";
import { pick } from "../check.js";
import type { Driver, Job, Task } from "../protocol.js";
import { WORKLOADS } from "../workloads.js";

export interface OpfuseOptions {
  readonly config: Config;
  /** Borrowed arrays in and `out` arrays back, in place of resident tensors. */
  readonly endToEnd?: boolean;
}

async function residentJob(
  executor: Executor,
  { workload, axis, queued }: Task,
  hosts: Tensor[],
): Promise<Job> {
  const { graph, ref } = WORKLOADS[workload];
  const uploaded = await executor.evaluate(hosts, { resident: true });
  const extra = await executor.evaluate(ref ? [ref(uploaded, axis)] : [], { resident: true });
  const inputs = [...uploaded, ...extra];
  const compiled = executor.compile((...args: Tensor[]) => graph(args, axis), { resident: true });
  let results: ResidentTensor[] = [];
  return {
    async run() {
      for (const result of results) result.dispose();
      results = await compiled(...inputs);
      if (!queued) await executor.synchronize();
    },
    settle: () => executor.synchronize(),
    read: (positions) =>
      Promise.all([...results, ...extra].map(async (result, at) => pick(await result.read(), positions[at]))),
    dispose() {
      for (const tensor of [...inputs, ...results]) tensor.dispose();
    },
  };
}

async function endToEndJob(executor: Executor, { workload, axis }: Task, hosts: Tensor[]): Promise<Job> {
  const { graph, ref } = WORKLOADS[workload];
  const extra = await executor.evaluate(ref ? [ref(hosts, axis)] : []);
  const inputs = [...hosts, ...extra];
  const compiled = executor.compile((...args: Tensor[]) => graph(args, axis));
  const results = graph(inputs, axis).map(({ dtype, shape }) => ({
    dtype,
    data: allocateArray(dtype, sizeOf(shape)),
  }));
  const options = { out: results.map(({ data }) => data) };
  return {
    run: () => compiled.run(inputs, options),
    read: (positions) => [...results, ...extra].map((result, at) => pick(result, positions[at])),
  };
}

export default function opfuse({ config, endToEnd }: OpfuseOptions): Driver {
  // Opened by the first task, so that a cold start pays for it.
  let opening: Promise<Executor> | undefined;
  const open = (): Promise<Executor> =>
    (opening ??= createExecutor({ fuse: true, fallback: false, ...config }));
  return {
    async prepare(task: Task, inputs: readonly TypedArray[]) {
      // This is tensor(data, { copy: false }), which does not take the bits of half types.
      const hosts = inputs.map((data) => new HostTensor(task.dtype, task.shape, data));
      return (endToEnd ? endToEndJob : residentJob)(await open(), task, hosts);
    },
    describe: async () => (await open()).backend.description,
  };
}
