// From PTX to a function that can be launched. The driver compiles it, and the result is kept on disk and on the card.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { DiskCache } from "@opfuse/codegen/internal/disk-cache";
import { OpfuseError } from "@opfuse/core";
import koffi from "koffi";
import { createLRU } from "lru.min";
import {
  CU_JIT_ERROR_LOG_BUFFER,
  CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
  CU_JIT_INPUT_PTX,
  fromCString,
  type Handle,
  toCString,
} from "./abi.js";
import type { Helper } from "./helper.js";
import { ENTRY } from "./ptx/compiler.js";
import type { Stream } from "./stream.js";

const MAX_LOADED = 512;
const LOG_BYTES = 2048;

interface Loaded {
  readonly module: Handle;
  readonly entry: Handle;
}

export class Modules {
  readonly #loaded = createLRU<string, Loaded>({
    max: MAX_LOADED,
    onEviction: (_, { module }) => void this.stream.release("cuModuleUnload", module),
  });
  readonly #loading = new Map<string, Promise<Handle>>();

  constructor(
    private readonly stream: Stream,
    private readonly helper: Helper,
    private readonly cache: DiskCache,
    /** Tells this card's cubins from others in the cache. */
    private readonly target: string,
  ) {}

  /** Launch it at once: the loading of others may evict it. */
  async entryOf(ptx: string): Promise<Handle> {
    const known = this.#loaded.get(ptx)?.entry ?? this.#loading.get(ptx);
    if (known !== undefined) return known;
    const loading = this.#fetch(ptx)
      .then((loaded) => {
        this.#loaded.set(ptx, loaded);
        return loaded.entry;
      })
      .finally(() => this.#loading.delete(ptx));
    this.#loading.set(ptx, loading);
    return loading;
  }

  async unloadAll(): Promise<void> {
    await Promise.allSettled(this.#loading.values());
    this.#loaded.clear();
  }

  async #fetch(ptx: string): Promise<Loaded> {
    const key = [this.target, ptx];
    const kept = await this.cache.find(key);
    // Another build of the driver may refuse it.
    const loaded = kept && (await this.#load(kept.contents).catch(() => undefined));
    if (loaded) return loaded;
    const cubin = await compile(this.helper, ptx);
    const save = async (folder: string): Promise<string> => {
      const path = join(folder, "kernel.cubin");
      await mkdir(folder, { mode: 0o700 });
      await writeFile(path, cubin);
      return path;
    };
    // A folder that is read-only or full costs only time.
    await this.cache.keep(key, save).catch(() => {});
    return this.#load(cubin);
  }

  async #load(cubin: Uint8Array): Promise<Loaded> {
    const { helper } = this;
    const module = await helper.query("cuModuleLoadData", (out) => [out, cubin]);
    try {
      return {
        module,
        entry: await helper.query("cuModuleGetFunction", (out) => [out, module, toCString(ENTRY)]),
      };
    } catch (error) {
      await helper.attempt("cuModuleUnload", module);
      throw error;
    }
  }
}

/** The driver writes to a link's log and its options' values until the link is destroyed, so they are held here. */
const linking = new Set<readonly ArrayBufferView[]>();

async function compile(helper: Helper, ptx: string): Promise<Uint8Array> {
  const log = Buffer.alloc(LOG_BYTES);
  const options = Int32Array.of(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
  const values = BigUint64Array.of(koffi.address(log), BigInt(LOG_BYTES));
  const held = [log, options, values];
  const link = await helper.query("cuLinkCreate_v2", (out) => [options.length, options, values, out]);
  linking.add(held);
  try {
    const [source, size] = [toCString(ptx), new BigUint64Array(1)];
    await helper.call("cuLinkAddData_v2", link, CU_JIT_INPUT_PTX, source, source.length, null, 0, null, null);
    const cubin = await helper.query("cuLinkComplete", (out) => [link, out, size]);
    return new Uint8Array(koffi.view(cubin, Number(size[0]))).slice();
  } catch (cause) {
    const { code, message } = cause as OpfuseError;
    throw new OpfuseError(code, `${message}\n${fromCString(log)}`.trim(), { cause });
  } finally {
    await helper.attempt("cuLinkDestroy", link);
    linking.delete(held);
  }
}
