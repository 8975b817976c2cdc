// A module of a program's procedures over an imported memory, in the binary format and, for `explain`, in the text format.
import { Code, type Procedure, type Program, type Register } from "../schedule/code.js";
import { MAX_PAGES } from "./heap.js";
import { unsignedLeb } from "./opcodes.js";
import { selectProcedure } from "./select.js";

const [I32, V128, END] = [0x7f, 0x7b, 0x0b];
const SECTION = { type: 1, import: 2, function: 3, export: 7, code: 10 } as const;

const sized = (bytes: readonly number[]): number[] => unsignedLeb(bytes.length).concat(bytes);
const name = (text: string): number[] => sized([...new TextEncoder().encode(text)]);
const section = (id: number, items: readonly number[][]): number[] =>
  [id].concat(sized(unsignedLeb(items.length).concat(...items)));

function encodeProcedure(procedure: Procedure, program: Program): number[] {
  const { locals, code: instructions } = selectProcedure(procedure, program);
  const code = unsignedLeb(locals.length);
  for (const type of locals) code.push(1, type === "i32" ? I32 : V128);
  for (const { bytes } of instructions) for (const byte of bytes) code.push(byte);
  code.push(END);
  return sized(code);
}

export function encodeModule(program: Program, shared: boolean): Uint8Array<ArrayBuffer> {
  const memory = [
    ...name("env"),
    ...name("memory"),
    0x02,
    shared ? 0x03 : 0x01,
    1,
    ...unsignedLeb(MAX_PAGES),
  ];
  const types = program.map(({ arity }) => [0x60, ...sized(new Array<number>(arity).fill(I32)), 0]);
  const bodies = program.map((procedure) => encodeProcedure(procedure, program));
  return new Uint8Array(
    [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0].concat(
      section(SECTION.type, types),
      section(SECTION.import, [memory]),
      section(SECTION.function, [...program.keys()].map(unsignedLeb)),
      section(SECTION.export, [[...name("kernel"), 0x00, ...unsignedLeb(program.length - 1)]]),
      section(SECTION.code, bodies),
    ),
  );
}

function procedureText(procedure: Procedure, program: Program): string[] {
  const { locals, code } = selectProcedure(procedure, program);
  const exported = procedure === program.at(-1) ? ' (export "kernel")' : "";
  const lines = [
    `  (func $${procedure.name}${exported} (param${" i32".repeat(procedure.arity)})`,
    `    (local ${locals.join(" ")})`,
  ];
  let [depth, statement] = [2, ""];
  for (const { name, text } of code) {
    if (name === "end" || name === "else") depth--;
    statement += `${statement ? "  " : "  ".repeat(depth)}${name}${text === "" ? "" : ` ${text}`}`;
    if (/^(block|loop|if|else)$/.test(name)) depth++;
    if (!/^(block|loop|if|else|end|br|br_if|call|local\.set)$|store/.test(name)) continue;
    lines.push(statement);
    statement = "";
  }
  return [...lines, "  )"];
}

export function moduleText(program: Program, shared: boolean): string {
  return [
    "(module",
    `  (import "env" "memory" (memory 1 ${MAX_PAGES}${shared ? " shared" : ""}))`,
    ...program.flatMap((procedure) => procedureText(procedure, program)),
    ")",
  ].join("\n");
}

/** Relaxed SIMD's multiply-add rounds once only where the hardware can, so this tries a product that shows it. */
export function hasFusedMultiplyAdd(): boolean {
  const code = new Code();
  const all = (value: number): Register => code.constant("f32", [value, value, value, value]);
  const [factor, rounded] = [all(1 + 2 ** -12), all(-(1 + 2 ** -11))];
  code.effect(
    { op: "store", offset: 0 },
    code.block,
    code.value("f32", { op: "fma" }, factor, factor, rounded),
  );
  const bytes = encodeModule(code.finish(), false);
  if (!WebAssembly.validate(bytes)) return false;
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1 });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory } });
  (exports.kernel as (block: number, scratch: number) => void)(0, 1);
  return new Float32Array(memory.buffer)[0] === 2 ** -24;
}
