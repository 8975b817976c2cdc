// Builds gpu.js kernels, keeps the recent ones, and runs them.

import { OpfuseError } from "@opfuse/core";
import { createLRU } from "lru.min";
import { type Argument, type Driver, type GpuJsKernel, type Handle, OF_TWO_NUMBERS } from "./drivers.js";

const MAX_KERNELS = 256;
/** A kernel holds on to its last result, so after one longer than this it is run again for a single element. */
const KEPT_ELEMENTS = 2 ** 18;

/** Exact up to 2^24, though a division may be 2.5 ULP out: the first guess is never too high, and is then mended. */
const QUOTIENT = `function quotient(a, n) {
  const guess = Math.floor((a / n) * ${1 - 2 ** -21});
  const rest = a - guess * n;
  if (n < 16) return guess + Math.floor((rest + 0.5) / n);
  return rest >= n ? guess + 1 : guess;
}`;

/** Destroying a kernel deletes its results, so it lasts while it is cached or any of them is in use. */
class SharedKernel {
  #holders = 1;

  constructor(readonly kernel: GpuJsKernel) {}

  hold(): void {
    this.#holders++;
  }

  release(): void {
    if (--this.#holders === 0) this.kernel.destroy();
  }
}

/** An array of floats on the device. */
export class DeviceArray {
  constructor(
    readonly handle: Handle,
    readonly length: number,
    private readonly maker: SharedKernel,
  ) {
    maker.hold();
  }

  release(): void {
    this.handle.delete();
    this.maker.release();
  }
}

function refuseCpu(): never {
  throw new OpfuseError("DEVICE", "gpu.js could not run a kernel on the GPU. Use another backend.");
}

const typeOf = (arg: Argument): string =>
  typeof arg === "number" ? "Float" : arg instanceof Float32Array ? "Array" : arg.type;

export class Runner {
  readonly #kernels = createLRU<string, SharedKernel>({
    max: MAX_KERNELS,
    onEviction: (_, built) => built.release(),
  });

  constructor(private readonly driver: Driver) {
    driver.gpu.addFunction(QUOTIENT, OF_TWO_NUMBERS);
  }

  upload(data: Float32Array): Promise<DeviceArray> {
    return this.#launch("function (data) { return data[this.thread.x]; }", data.length, [data]);
  }

  async run(source: string, length: number, args: readonly Argument[]): Promise<DeviceArray> {
    const array = await this.#launch(source, length, args);
    if (length > KEPT_ELEMENTS) (await this.#launch(source, 1, args)).release();
    return array;
  }

  dispose(): void {
    this.#kernels.clear();
  }

  async #launch(source: string, length: number, args: readonly Argument[]): Promise<DeviceArray> {
    const built = this.#kernels.get(source) ?? (await this.#build(source, args));
    const { kernel } = built;
    const running = this.driver.checked(() => {
      // gpu.js skips a uniform that is === its last value, and so would take -0 for 0.
      kernel.kernel.uniform1fCache = {};
      kernel.setOutput([length]);
      return kernel(...args);
    });
    try {
      return new DeviceArray(await running, length, built);
    } catch (error) {
      // The kernel would go on using a buffer that failed to be allocated.
      this.#kernels.delete(source);
      throw error;
    }
  }

  async #build(source: string, args: readonly Argument[]): Promise<SharedKernel> {
    const kernel = this.driver.gpu.createKernel(source, {
      output: [1],
      argumentTypes: args.map(typeOf),
      returnType: "Number",
      precision: "single",
      tactic: "precision",
      fixIntegerDivisionAccuracy: false,
      pipeline: true,
      immutable: true,
      dynamicOutput: true,
      dynamicArguments: true,
      onRequestFallback: refuseCpu,
    });
    await this.driver.checked(() => this.driver.build(kernel, args));
    const built = new SharedKernel(kernel);
    this.#kernels.set(source, built);
    return built;
  }
}
