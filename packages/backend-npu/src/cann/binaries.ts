// Compiles Ascend C with aclrtc, and keeps the results loaded on the card.

import { OpfuseError } from "@opfuse/core";
import koffi from "koffi";
import { createLRU } from "lru.min";
import { type Handle, LOAD_OPTION_MAGIC, MAGIC_AICORE } from "./abi.js";
import type { Cann } from "./libraries.js";
import type { Resource, Stream } from "./stream.js";

/** The name of the one kernel in every source. */
export const ENTRY = "opfuse_map";

const MAX_LOADED = 256;
const MAX_LOG_CHARACTERS = 2000;

/** One aclrtBinaryLoadOption: a type, then a union of 16 bytes. */
const MAGIC_OPTION = Uint32Array.of(LOAD_OPTION_MAGIC, MAGIC_AICORE, 0, 0, 0);

interface Loaded extends Resource {
  readonly entry: Handle;
  /** CANN may read it until the binary is unloaded. */
  readonly image: Uint8Array;
}

export class Binaries {
  readonly #loaded = createLRU<string, Loaded>({
    max: MAX_LOADED,
    onEviction: (_, loaded) => this.stream.release(loaded),
  });

  constructor(
    private readonly cann: Cann,
    private readonly stream: Stream,
  ) {}

  entryOf(source: string, arch: string): Handle {
    let loaded = this.#loaded.get(source);
    if (!loaded) {
      loaded = this.#load(compile(this.cann, source, arch));
      this.#loaded.set(source, loaded);
    }
    return loaded.entry;
  }

  unloadAll(): void {
    this.#loaded.clear();
  }

  #load(image: Uint8Array): Loaded {
    const { cann, stream } = this;
    const options = BigUint64Array.of(koffi.address(MAGIC_OPTION), 1n);
    const handle = cann.query("aclrtBinaryLoadFromData", (out) => [image, image.length, options, out]);
    const binary = { handle, destroy: "aclrtBinaryUnLoad", image } as const;
    try {
      return { ...binary, entry: cann.query("aclrtBinaryGetFunction", (out) => [handle, ENTRY, out]) };
    } catch (error) {
      stream.release(binary);
      throw error;
    }
  }
}

function compile(cann: Cann, source: string, arch: string): Uint8Array {
  const program = cann.query("aclrtcCreateProg", (out) => [out, source, ENTRY, 0, null, null]);
  const fetch = (what: "BinData" | "CompileLog"): Buffer => {
    // The spare byte is for a log's terminator, in case its size leaves that out.
    const size = Number(cann.query(`aclrtcGet${what}Size`, (out) => [program, out]));
    const bytes = Buffer.alloc(size + 1);
    cann.call(`aclrtcGet${what}`, program, bytes);
    return bytes.subarray(0, size);
  };
  try {
    const status = cann.invoke("aclrtcCompileProg", program, 1, [`--npu-arch=${arch}`]) as number;
    if (status === 0) return fetch("BinData");
    const { code, message } = cann.failure("aclrtcCompileProg", status);
    const log = fetch("CompileLog").toString().replaceAll("\0", "").slice(0, MAX_LOG_CHARACTERS);
    throw new OpfuseError(code, `${message}\n${log}`.trim());
  } finally {
    cann.call("aclrtcDestroyProg", BigUint64Array.of(program));
  }
}
