// Workers that call kernels on the shared memory. Tasks are taken inside the kernel, so a worker only starts it.
import { OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";
import type { Host, Thread } from "../host.js";

// Kept as text, because a bundler may rewrite a function to call helpers that a worker does not have.
const WORKER_SOURCE = `(port) => {
  const kernels = new Map();
  port.onmessage = ({ data: { id, module, memory, args } }) => {
    if (!args) return void kernels.delete(id);
    if (module) kernels.set(id, new WebAssembly.Instance(module, { env: { memory } }).exports.kernel);
    kernels.get(id)(...args);
    port.postMessage("done");
  };
  port.postMessage("ready");
}`;

/** After so many deaths the pool stops replacing workers, and kernels run on the calling thread. */
const MAX_DEATHS_PER_WORKER = 4;

interface WorkerState {
  readonly thread: Thread;
  readonly kernels: Set<number>;
  ready: boolean;
  settle?: (failure?: unknown) => void;
}

export interface Job {
  readonly id: number;
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  argsFor(threadIndex: number): readonly number[];
  /** Tells the others not to wait for a worker that has died. */
  stop(): void;
}

export class Workers {
  readonly #workers = new Set<WorkerState>();
  #deaths = 0;

  constructor(private readonly host: Host) {}

  start(threads: number): void {
    while (this.#workers.size < threads && this.#deaths < MAX_DEATHS_PER_WORKER * threads) this.#spawn();
  }

  /** Undefined while fewer than two workers are up, so that a first result never waits for them to start. */
  run(job: Job, threads: number): Promise<void> | undefined {
    this.start(threads);
    const available = [...this.#workers].filter(({ ready }) => ready).slice(0, threads);
    if (available.length < 2) return undefined;
    return Promise.all(available.map((worker, threadIndex) => this.#assign(worker, job, threadIndex))).then(
      (failures) => {
        const failure = failures.find((reason) => reason !== undefined);
        if (failure === undefined) return;
        throw new OpfuseError(
          "DEVICE",
          `cpu:wasm lost a worker: ${messageOf(failure)}. Evaluate again; it will be replaced.`,
        );
      },
    );
  }

  #assign(
    worker: WorkerState,
    { id, module, memory, argsFor, stop }: Job,
    threadIndex: number,
  ): Promise<unknown> {
    return new Promise((resolve) => {
      worker.settle = (failure) => {
        worker.settle = undefined;
        worker.thread.setAwaited(false);
        if (failure !== undefined) stop();
        resolve(failure);
      };
      worker.thread.setAwaited(true);
      worker.thread.post({
        id,
        args: argsFor(threadIndex),
        ...(!worker.kernels.has(id) && { module, memory }),
      });
      worker.kernels.add(id);
    });
  }

  #spawn(): void {
    try {
      const thread = this.host.spawn(WORKER_SOURCE, {
        message: () => {
          worker.ready = true;
          worker.settle?.();
        },
        died: (reason) => {
          if (this.#workers.delete(worker)) this.#deaths++;
          thread.terminate();
          worker.settle?.(reason ?? "no reason given");
        },
      });
      const worker: WorkerState = { thread, kernels: new Set(), ready: false };
      this.#workers.add(worker);
    } catch {
      // A content security policy or Node's permission model may forbid workers. One thread gives the same results.
      this.#deaths++;
    }
  }

  forget(id: number): void {
    for (const { thread, kernels } of this.#workers) if (kernels.delete(id)) thread.post({ id });
  }

  terminate(): void {
    for (const { thread } of this.#workers) thread.terminate();
    this.#workers.clear();
  }
}
