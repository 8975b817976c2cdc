// A module of one function over an imported memory, in the binary format and, for `explain`, in the text format.
import { Code, type Program } from "../schedule/code.js";
import { MAX_PAGES } from "./heap.js";
import { unsignedLeb } from "./opcodes.js";
import { selectProgram } from "./select.js";

const [I32, V128, END] = [0x7f, 0x7b, 0x0b];
const SECTION = { type: 1, import: 2, function: 3, export: 7, code: 10 } as const;

const name = (text: string): number[] => [text.length, ...new TextEncoder().encode(text)];
/** `more` is the number of the item's bytes that follow these. */
const sectionOfOne = (id: number, item: readonly number[], more = 0): number[] => [
  id,
  ...unsignedLeb(1 + item.length + more),
  1,
  ...item,
];

export function encodeModule(program: Program, shared: boolean): Uint8Array<ArrayBuffer> {
  const { locals, code: instructions } = selectProgram(program);
  const code = unsignedLeb(locals.length);
  for (const type of locals) code.push(1, type === "i32" ? I32 : V128);
  for (const { bytes } of instructions) for (const byte of bytes) code.push(byte);
  code.push(END);

  const head = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0].concat(
    sectionOfOne(SECTION.type, [0x60, 2, I32, I32, 0]),
    sectionOfOne(SECTION.import, [
      ...name("env"),
      ...name("memory"),
      0x02,
      shared ? 0x03 : 0x01,
      1,
      ...unsignedLeb(MAX_PAGES),
    ]),
    sectionOfOne(SECTION.function, [0]),
    sectionOfOne(SECTION.export, [...name("kernel"), 0x00, 0]),
    sectionOfOne(SECTION.code, unsignedLeb(code.length), code.length),
  );
  const module = new Uint8Array(head.length + code.length);
  module.set(head);
  module.set(code, head.length);
  return module;
}

export function moduleText(program: Program, shared: boolean): string {
  const { locals, code } = selectProgram(program);
  const lines = [
    "(module",
    `  (import "env" "memory" (memory 1 ${MAX_PAGES}${shared ? " shared" : ""}))`,
    '  (func (export "kernel") (param i32 i32)',
    `    (local ${locals.join(" ")})`,
  ];
  let [depth, statement] = [2, ""];
  for (const { name, text } of code) {
    if (name === "end" || name === "else") depth--;
    statement += `${statement ? "  " : "  ".repeat(depth)}${name}${text === "" ? "" : ` ${text}`}`;
    if (/^(block|loop|if|else)$/.test(name)) depth++;
    if (!/^(block|loop|if|else|end|br|br_if|local\.set)$|store/.test(name)) continue;
    lines.push(statement);
    statement = "";
  }
  return [...lines, "  ))"].join("\n");
}

/** Relaxed SIMD brings FMA where the hardware has it. The error bounds hold whether or not it then fuses. */
export function hasRelaxedSimd(): boolean {
  const code = new Code();
  const zero = code.constant("f32", [0, 0, 0, 0]);
  code.value("f32", { op: "fma" }, zero, zero, zero);
  return WebAssembly.validate(encodeModule(code.finish(), false));
}
