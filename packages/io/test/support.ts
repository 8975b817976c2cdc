import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";

export const fixturePath = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
export const fixture = (name) => readFileSync(fixturePath(name));

/** A table as plain lists: of numbers, or of each row's label. */
export const listed = ({ columns }) =>
  Object.fromEntries(
    Object.entries(columns).map(([name, column]) => [
      name,
      "ids" in column ? column.ids.toArray().map((id) => column.labels[id]) : column.toArray(),
    ]),
  );

export async function collect(batches) {
  const all = [];
  for await (const batch of batches) all.push(batch);
  return all;
}

export const failure = (code, message) => ({
  name: "OpfuseError",
  code,
  message: expect.stringMatching(message),
});

/** A version 1 .npy file with any header. */
export function npyFile(header, dataBytes) {
  const lead = Buffer.from("\x93NUMPY\x01\x00\0\0", "latin1");
  lead.writeUInt16LE(header.length, 8);
  return Buffer.concat([lead, Buffer.from(header), Buffer.alloc(dataBytes)]);
}

/** A safetensors file with any header. */
export function safetensorsFile(header, data) {
  const json = Buffer.from(typeof header === "string" ? header : JSON.stringify(header));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(json.length));
  return Buffer.concat([length, json, Buffer.from(data)]);
}
