import { randomUUID } from "node:crypto";
import {
  chmodSync,
  mkdtempSync,
  openAsBlob,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { tensor } from "@opfuse/core";
import { afterEach, beforeEach, expect, test } from "vitest";
import { readTensor, writeBatches, writeTensors } from "../src/index.js";
import { failure, safetensorsFile } from "./support.js";

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "opfuse-io-"));
});
afterEach(() => rmSync(folder, { recursive: true }));

test.each(["npy", "npz", "safetensors"])(
  "a .%s of several chunks comes back, with progress",
  async (extension) => {
    const data = Int32Array.from({ length: 2 ** 22 + 3 }, (_, index) => index);
    const path = join(folder, `x.${extension}`);
    await writeTensors(path, tensor(data));
    const fractions = [];
    const back = await readTensor(path, { onProgress: (fraction) => fractions.push(fraction) });
    expect(Buffer.from(back.data.buffer).equals(Buffer.from(data.buffer))).toBe(true);
    expect(fractions).toEqual([2 ** 22 / data.length, 1]);
    expect(readdirSync(folder)).toEqual([`x.${extension}`]);
  },
);

test("one tensor is read from past 4 GiB in a sparse file", async () => {
  const size = 2 ** 33;
  const head = safetensorsFile(
    {
      large: { dtype: "F64", shape: [size / 8], data_offsets: [0, size] },
      small: { dtype: "U8", shape: [2], data_offsets: [size, size + 2] },
    },
    [],
  );
  const path = join(folder, "model.safetensors");
  writeFileSync(path, head);
  truncateSync(path, head.length + size);
  writeFileSync(path, Uint8Array.of(4, 2), { flag: "a" });
  expect((await readTensor(path, { name: "small" })).toArray()).toEqual([4, 2]);
  await expect(readTensor(path, { format: "csv" })).rejects.toMatchObject(
    failure("LIMIT", /line 1 is longer/),
  );
});

test("a write that fails or is aborted leaves the old file, and nothing else", async () => {
  const path = join(folder, "x.npy");
  writeFileSync(path, "old");
  function* failing() {
    yield tensor([1]);
    throw new Error("halfway");
  }
  await expect(writeBatches(path, failing())).rejects.toThrow("halfway");
  await expect(writeTensors(path, tensor([1]), { signal: AbortSignal.abort("stop") })).rejects.toBe("stop");
  await expect(writeTensors(path, tensor([1], { dtype: "bfloat16" }))).rejects.toMatchObject(
    failure("DTYPE", /NumPy has no bfloat16/),
  );
  await expect(writeTensors(path, { a: tensor(1), b: tensor(2) })).rejects.toMatchObject(
    failure("CONFIG", /holds one tensor/),
  );
  expect([readdirSync(folder), readFileSync(path, "utf8")]).toEqual([["x.npy"], "old"]);
});

test("a temporary file whose writer cannot be asked is removed after a day, and no other file is", async () => {
  const aged = (name, hours) => {
    const time = new Date(Date.now() - hours * 3_600_000);
    writeFileSync(join(folder, name), "");
    utimesSync(join(folder, name), time, time);
    return name;
  };
  // No process here has this id, but one on that machine may.
  const elsewhere = () => `.opfuse-${"0".repeat(16)}-99999999-${randomUUID()}.tmp`;
  const unsigned = () => `.opfuse-${randomUUID()}.tmp`;
  for (const name of [elsewhere(), unsigned()]) aged(name, 25);
  const kept = [aged(elsewhere(), 23), aged(unsigned(), 23), aged(".opfuse-notes.tmp", 25)];
  await writeTensors(join(folder, "x.npy"), tensor(1));
  expect(readdirSync(folder).sort()).toEqual([...kept, "x.npy"].sort());
});

test.each([0o600, 0o666])("writing through a link replaces its target, which keeps mode %i", async (mode) => {
  const [target, link] = [join(folder, "target.csv"), join(folder, "link.csv")];
  writeFileSync(target, "old");
  chmodSync(target, mode);
  symlinkSync(target, link);
  await writeTensors(link, tensor(1));
  expect([readFileSync(target, "utf8"), statSync(target).mode & 0o777]).toEqual(["1\n", mode]);
});

test("a bad path or option is a coded error that names the file", async () => {
  const missing = join(folder, "absent", "x.npy");
  await expect(readTensor(missing)).rejects.toMatchObject(failure("CONFIG", /x\.npy: ENOENT/));
  await expect(writeTensors(missing, tensor(1))).rejects.toMatchObject(failure("CONFIG", /x\.npy: ENOENT/));
  await expect(readTensor(folder, { format: "npy" })).rejects.toMatchObject(failure("CONFIG", /EISDIR/));
  await expect(readTensor("x.xlsx")).rejects.toMatchObject(failure("CONFIG", /x\.xlsx: .*names no format/));
  await expect(readTensor(missing, { skipRows: 1 })).rejects.toMatchObject(failure("CONFIG", /"skipRows"/));
});

test("a Blob whose file has since changed is a coded error", async () => {
  const path = join(folder, "x.csv");
  writeFileSync(path, "1");
  const blob = await openAsBlob(path);
  writeFileSync(path, "1,2");
  await expect(readTensor(blob, { format: "csv" })).rejects.toMatchObject(
    failure("CONFIG", /choose it again/),
  );
});

test("a .tsv is written with tabs", async () => {
  const path = join(folder, "x.tsv");
  await writeTensors(path, { a: tensor([1]), b: tensor([2]) });
  expect(readFileSync(path, "utf8")).toBe("a\tb\n1\t2\n");
});
