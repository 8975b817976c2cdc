import { gunzipSync, gzipSync } from "node:zlib";
import type { Packed } from "./protocol.js";

const MOST_BYTES = 2 ** 28;

export const pack = (text: string): Packed => gzipSync(text);

export const unpack = (packed: Packed): string =>
  gunzipSync(packed, { maxOutputLength: MOST_BYTES }).toString();
