// These modules do without vitest, so that they can also be bundled and run on an emulated machine.
import koffi from "koffi";
import { arenaOver } from "../../src/engine.js";
import { openMachineCode } from "../../src/native/machine-code.js";
import { Toolchain } from "../../src/native/toolchain.js";

/** What makes a C compiler use the same vectors. */
export const C_FLAGS = {
  avx2: ["-mavx2", "-mfma", "-mf16c"],
  avx512: ["-march=skylake-avx512"],
  neon: [],
};

export const machineCode = (instructionSet) => openMachineCode(koffi, instructionSet);
export const throughC = (instructionSet, compiler) =>
  Toolchain.open(koffi, { compiler, compilerFlags: C_FLAGS[instructionSet] });

/** The instruction sets that this machine runs. */
export async function setsHere() {
  const opened = await Promise.allSettled(Object.keys(C_FLAGS).map(machineCode));
  return Object.keys(C_FLAGS).filter((_, index) => opened[index].status === "fulfilled");
}

/** Loads a program, and gives a function that runs it on a block and gives `scratchBytes` of its scratch. */
export async function loaded(generator, program, scratchBytes) {
  const executable = await generator.load(program);
  function run(block) {
    const memory = new Uint8Array(block.byteLength + scratchBytes);
    memory.set(new Uint8Array(block.buffer));
    const arena = arenaOver(memory.buffer, 0, memory.length, generator.memory.addressOfArray(memory));
    executable.run(arena, block.byteLength, scratchBytes, 1);
    return memory.slice(block.byteLength).buffer;
  }
  return { run, unload: executable.unload };
}

/** Gives whole numbers below a limit. */
export function drawing(seed) {
  let state = BigInt(seed);
  return (limit) => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(state >> 32n) % limit;
  };
}
