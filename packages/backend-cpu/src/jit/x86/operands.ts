// The operands of x86-64 instructions, and how they are written in Intel's syntax.
import type { Label } from "../graph.js";
import type { Form } from "./forms.js";

export const [RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
];
export const [BELOW, EQUAL, NOT_EQUAL, ABOVE] = [2, 4, 5, 7];

/** `base + (index << shift) + offset` */
export interface Address {
  readonly base: number;
  readonly index: number | undefined;
  readonly shift: number;
  readonly offset: number;
}

/** A register's number, an immediate or a condition; an address; or a label, to jump to or to read at. */
export type Argument = number | Address | Label;

export const at = (base: number, offset = 0, index?: number, shift = 0): Address => ({
  base,
  index,
  shift,
  offset,
});

/** How many bytes an operand of this size is in memory. */
export function bytesOf(size: string, vectorBytes: number): number {
  const share = "VHQ".indexOf(size);
  return share >= 0 ? vectorBytes >> share : (FIXED_BYTES[size] ?? 0);
}

const FIXED_BYTES: Partial<Record<string, number>> = { b: 1, w: 2, K: 2, d: 4, S: 4, q: 8, D: 8, X: 16 };
const POINTERS = ["byte", "word", "dword", "qword", "xmmword", "ymmword", "zmmword"];
const CONDITIONS = "o no b ae e ne be a s ns p np l ge le g".split(" ");
const OLD_NAMES = "ax cx dx bx sp bp si di".split(" ");

function registerName(number: number, size: string, vectorBytes: number): string {
  if (size === "K") return `k${number}`;
  if (!"bwdq".includes(size)) return `${{ 32: "y", 64: "z" }[bytesOf(size, vectorBytes)] ?? "x"}mm${number}`;
  if (number >= R8) return `r${number}${size === "q" ? "" : size}`;
  const name = OLD_NAMES[number];
  return size === "b" ? `${name.replace("x", "")}l` : `${{ d: "e", q: "r" }[size] ?? ""}${name}`;
}

function addressText(address: Address | Label): string {
  if ("name" in address) return `rip + ${address.name}`;
  const { base, index, shift, offset } = address;
  const scaled =
    index === undefined ? "" : ` + ${shift ? `${1 << shift}*` : ""}${registerName(index, "q", 0)}`;
  return `${registerName(base, "q", 0)}${scaled}${offset ? ` ${offset < 0 ? "-" : "+"} ${Math.abs(offset)}` : ""}`;
}

export function textOf(
  { mnemonic, places, sizes }: Form,
  args: readonly Argument[],
  vectorBytes: number,
): string {
  const name = places[0] === "c" ? mnemonic + CONDITIONS[args[0] as number] : mnemonic;
  const operands = args.flatMap((arg, index) => {
    const [place, size] = [places[index], sizes[index]];
    if (place === "c") return [];
    if (place === "l") return (arg as Label).name;
    if (place === "i") return String(arg);
    if (place === "k") return `{k${arg}}`;
    if (typeof arg === "number") return registerName(arg, size, vectorBytes);
    const pointer = POINTERS[Math.log2(bytesOf(size, vectorBytes))];
    return `${pointer ? `${pointer} ptr ` : ""}[${addressText(arg)}]`;
  });
  return `  ${name} ${operands.join(", ").replace(", {", " {")}`.trimEnd();
}
