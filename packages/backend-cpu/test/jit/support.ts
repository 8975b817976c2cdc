import koffi from "koffi";
import { openMachineCode, Unsupported } from "../../src/native/machine-code.js";
import { Toolchain } from "../../src/native/toolchain.js";
import { inProcess } from "../support.js";

/** What makes a C compiler use the same vectors. */
export const C_FLAGS = {
  avx2: ["-mavx2", "-mfma", "-mf16c"],
  avx512: ["-march=skylake-avx512"],
  neon: [],
};

export const machineCode = (instructionSet) => openMachineCode(koffi, instructionSet);
export const throughC = (instructionSet, compiler) =>
  Toolchain.open(koffi, { compiler, compilerFlags: C_FLAGS[instructionSet] });

/** The instruction sets that this machine has. One whose code is broken must fail, not drop out of the tests. */
export async function setsHere() {
  const opened = await Promise.allSettled(Object.keys(C_FLAGS).map(machineCode));
  for (const { reason } of opened)
    if (reason && !((reason.cause ?? reason) instanceof Unsupported)) throw reason;
  return Object.keys(C_FLAGS).filter((_, index) => opened[index].status === "fulfilled");
}

/** Loads a program, and gives a function that runs it on a block and gives `scratchBytes` of its scratch. */
export async function loaded(generator, program, scratchBytes) {
  const executable = await generator.load(program);
  function run(block) {
    const { memory } = generator;
    const bytes = new Uint8Array(block.byteLength + scratchBytes);
    bytes.set(new Uint8Array(block.buffer));
    const { address, release } = memory.allocate(bytes.length);
    memory.copy(address, memory.addressOfArray(bytes), bytes.length);
    executable.run({ address }, block.byteLength, scratchBytes, 1);
    memory.copy(memory.addressOfArray(bytes), address, bytes.length);
    release();
    return bytes.slice(block.byteLength).buffer;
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

/** Like `inProcess`, with `checkLayouts` and `checkBricks`, and an `executor` over `guardedBackend(...settings)`. */
export const underGuards = (settings, body) =>
  inProcess(`
    import { checkBricks } from "./test/drawn-bricks.mjs";
    import { checkLayouts } from "./test/drawn-layouts.mjs";
    import { checkSpacings } from "./test/drawn-spacings.mjs";
    import { guardedBackend } from "./test/jit/guarded.mjs";
    const executor = await createExecutor({ backend: await guardedBackend(...${JSON.stringify(settings)}) });
    ${body}`);
