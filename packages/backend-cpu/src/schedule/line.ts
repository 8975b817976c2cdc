import { LINE_BYTES } from "./block.js";
import type { Code, Machine, Word } from "./code.js";

export function copyLine(
  code: Code,
  machine: Machine,
  op: "store" | "streamWhole",
  to: Word,
  from: Word,
): void {
  for (let offset = 0; offset < LINE_BYTES; offset += machine.vectorBytes)
    code.effect({ op, offset }, to, code.value("f32", { op: "load", offset }, from));
}
