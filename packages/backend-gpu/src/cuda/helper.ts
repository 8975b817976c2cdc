// A thread for the driver's calls that may block: starting up, compiling, and freeing. koffi's own asynchronous calls
// will not do, because they run on any thread of a pool, and a context is current on one thread at a time.
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";
import koffi from "koffi";
import { type Argument, type FunctionName, LIBRARY, PROTOTYPES } from "./abi.js";
import { type ArgumentsAround, check } from "./driver.js";

// Kept as text, so that a bundle needs no second file.
const SOURCE = `
  const { parentPort, workerData: { koffi, library, prototypes } } = require("node:worker_threads");
  const driver = require(koffi).load(library);
  const functions = new Map(prototypes.map(([name, prototype]) => [name, driver.func(prototype)]));
  parentPort.on("message", ([name, args]) => parentPort.postMessage(functions.get(name)(...args)));
`;

interface Request {
  /** The helper is given their addresses, so they must outlive the call. */
  readonly args: readonly Argument[];
  resolve(status: number): void;
  reject(error: unknown): void;
}

/** Makes its calls one at a time, in the order in which they are asked for. */
export class Helper {
  readonly #worker = new Worker(SOURCE, {
    eval: true,
    // The parent's flags could make this an ES module, or load the application's own hooks into it.
    execArgv: [],
    workerData: {
      koffi: createRequire(import.meta.url).resolve("koffi"),
      library: LIBRARY,
      prototypes: PROTOTYPES,
    },
  });
  readonly #requests: Request[] = [];
  #death: OpfuseError | undefined;

  constructor() {
    this.#worker.on("message", (status: number) => {
      this.#requests.shift()?.resolve(status);
      if (this.#requests.length === 0) this.#worker.unref();
    });
    this.#worker.on("error", (error) => this.#died(messageOf(error)));
    this.#worker.on("exit", (code) => this.#died(`it exited with code ${code}`));
  }

  async call(name: FunctionName, ...args: Argument[]): Promise<void> {
    if (this.#death) throw this.#death;
    this.#worker.postMessage([name, args.map((arg) => (ArrayBuffer.isView(arg) ? koffi.address(arg) : arg))]);
    this.#worker.ref();
    check(name, await new Promise((resolve, reject) => this.#requests.push({ args, resolve, reject })));
  }

  async query(name: FunctionName, argumentsAround: ArgumentsAround): Promise<bigint> {
    const out = new BigUint64Array(1);
    await this.call(name, ...argumentsAround(out));
    return out[0];
  }

  /** For cleaning up, which fails only where the context is lost, and then there is nothing left to clean. */
  attempt(name: FunctionName, ...args: Argument[]): Promise<void> {
    return this.call(name, ...args).catch(() => {});
  }

  async stop(): Promise<void> {
    await this.#worker.terminate();
  }

  #died(reason: string): void {
    this.#death ??= new OpfuseError(
      "DEVICE",
      `gpu:cuda lost its helper thread: ${reason}. Create a new executor.`,
    );
    for (const { reject } of this.#requests.splice(0)) reject(this.#death);
  }
}
