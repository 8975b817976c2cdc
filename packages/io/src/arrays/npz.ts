// A zip archive of .npy files.
import { type HostTensor, OpfuseError } from "@opfuse/core";
import { messageOf, show } from "@opfuse/core/internal";
import type { FileEntry } from "@zip.js/zip.js";
import { asDamage, damaged } from "../errors.js";
import type { Contents, Format, NamedTensors } from "../format.js";
import type { ReadOptions } from "../options.js";
import { readBytes, type Source } from "../source.js";
import { encodeNpy, readNpy } from "./npy.js";

/** The most that deflate can shrink anything: 258 bytes to two bits. */
const MAX_RATIO = 1032;

// Loading the library takes longer than reading most files of the other formats.
const loadZip = () => import("@zip.js/zip.js/lib/zip-core-native.js");

function rethrow(cause: unknown): never {
  throw asDamage("its zip archive", cause);
}

async function open(source: Source, options: ReadOptions): Promise<Contents> {
  const { Reader, ZipReader } = await loadZip();
  const reader = Object.assign(new Reader(source), {
    size: source.size,
    readUint8Array: (offset: number, length: number) =>
      readBytes(source, offset, Math.max(Math.min(length, source.size - offset), 0)),
  });
  const archive = new ZipReader(reader, {
    useWebWorkers: false,
    checkCrc32: true,
    filenameValidation: "tolerant",
  });
  const entries = await archive.getEntries().catch(rethrow);
  return new Map(
    entries
      .filter((entry): entry is FileEntry => !entry.directory && entry.filename.endsWith(".npy"))
      .map((entry) => [
        entry.filename.slice(0, -".npy".length),
        () => readEntry(entry, source, options).catch(rethrow),
      ]),
  );
}

/** Inflates no further than the header leads it, so a header that lies is refused at once. */
async function readEntry(entry: FileEntry, archive: Source, options: ReadOptions): Promise<HostTensor> {
  const { filename, uncompressedSize: size, compressedSize, compressionMethod } = entry;
  if (size > Math.min(compressedSize, archive.size) * (compressionMethod === 0 ? 1 : MAX_RATIO))
    throw damaged(`${show(filename)} claims ${size} bytes, more than the archive can hold`);

  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const chunks = readable.getReader();
  const extracted = entry.getData(writable);
  // An entry that fails before its first byte leaves the stream open, so each read also watches for that.
  const next = () => Promise.race([chunks.read(), extracted.then(() => new Promise<never>(() => {}))]);
  let pending: Uint8Array = new Uint8Array();

  async function fill(target: Uint8Array): Promise<void> {
    for (let at = 0; at < target.length; ) {
      if (pending.length === 0) {
        const { done, value } = await next();
        if (done) throw damaged(`${show(filename)} ends before its ${size} bytes`);
        pending = value;
      }
      const piece = pending.subarray(0, target.length - at);
      target.set(piece, at);
      at += piece.length;
      pending = pending.subarray(piece.length);
    }
  }

  try {
    const tensor = await readNpy({ size, fill }, options);
    // The checksum is known only once the stream has ended.
    if (pending.length > 0 || !(await next()).done)
      throw damaged(`${show(filename)} runs past its ${size} bytes`);
    await extracted;
    return tensor;
  } finally {
    await Promise.allSettled([chunks.cancel(), extracted]);
  }
}

function streamOf(chunks: readonly Uint8Array[]): ReadableStream<Uint8Array> {
  return new ReadableStream({
    start(controller) {
      for (const chunk of chunks) controller.enqueue(chunk);
      controller.close();
    },
  });
}

/** Entries are stored uncompressed and dated alike, as `numpy.savez` does, so equal tensors give equal files. */
async function* encode(tensors: NamedTensors): AsyncGenerator<Uint8Array> {
  const files = tensors.map(([name, tensor]) => [`${name}.npy`, encodeNpy(tensor)] as const);
  const { ZipWriter } = await loadZip();
  const written: Uint8Array[] = [];
  const archive = new ZipWriter(new WritableStream({ write: (chunk) => void written.push(chunk) }), {
    useWebWorkers: false,
    level: 0,
    lastModDate: new Date(1980, 0, 1),
    extendedTimestamp: false,
  });
  for (const [name, chunks] of files) {
    await archive.add(name, streamOf(chunks)).catch((cause: unknown) => {
      throw new OpfuseError("FORMAT", `npz cannot hold ${show(name)}: ${messageOf(cause)}. Rename it.`, {
        cause,
      });
    });
    yield* written.splice(0);
  }
  await archive.close();
  yield* written;
}

export const npz: Format = { options: {}, holdsSeveral: true, open, encode };
