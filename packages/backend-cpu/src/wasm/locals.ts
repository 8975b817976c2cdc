// Registers that are never live together share a local. V8 copies every local at every branch as it compiles, so
// a local for each register would make compiling quadratic.
import type { Body, Instruction, Procedure, Register } from "../schedule/code.js";

export type LocalType = "i32" | "v128";

export interface Locals {
  /** The parameters come first. */
  readonly types: readonly LocalType[];
  /** By register id. */
  readonly indices: readonly number[];
}

const typeOf = ({ type }: Register): LocalType => (type === "word" ? "i32" : "v128");

function blocksOf(instruction: Instruction): Body[] {
  if (instruction.op === "if") return [instruction.body, instruction.otherwise];
  return instruction.op === "while" ? [instruction.head, instruction.body] : [];
}

/** For each register set in `body`, the last instruction at that same depth that mentions it or holds a mention. */
function lastMentions(body: Body, permanent: ReadonlySet<Register>): Map<Instruction, Register[]> {
  const lives = new Map<Register, { depth: number; last: Instruction }>();
  const path: Instruction[] = [];
  function visit(block: Body, depth: number): void {
    for (const instruction of block) {
      path[depth] = instruction;
      // A loop's condition, set in its head, is thus kept to the end of its body.
      for (const inner of blocksOf(instruction)) visit(inner, depth + 1);
      for (const word of [...instruction.args, instruction.result]) {
        if (typeof word !== "object" || permanent.has(word)) continue;
        const life = lives.get(word);
        if (life) life.last = path[life.depth];
        else lives.set(word, { depth, last: instruction });
      }
    }
  }
  visit(body, 0);
  const endings = new Map<Instruction, Register[]>();
  for (const [register, { last }] of lives) endings.set(last, [...(endings.get(last) ?? []), register]);
  return endings;
}

export function allocateLocals({ arity, registers, constants, body }: Procedure): Locals {
  const types: LocalType[] = [];
  const indices = new Array<number>(registers.length);
  const free: Record<LocalType, number[]> = { i32: [], v128: [] };
  const claim = (register: Register): void => {
    indices[register.id] ??= free[typeOf(register)].pop() ?? types.push(typeOf(register)) - 1;
  };
  const permanent = new Set([
    ...registers.slice(0, arity),
    ...constants.map(({ result }) => result as Register),
  ]);
  const endings = lastMentions(body, permanent);
  function visit(block: Body): void {
    for (const instruction of block) {
      blocksOf(instruction).forEach(visit);
      if (instruction.result) claim(instruction.result);
      for (const register of endings.get(instruction) ?? [])
        free[typeOf(register)].push(indices[register.id]);
    }
  }
  permanent.forEach(claim);
  visit(body);
  return { types, indices };
}
