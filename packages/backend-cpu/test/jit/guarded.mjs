// cpu:native with every array and workspace right beside a page that may not be touched. It runs in a process of its
// own, on the built package, since a fault ends that.
import koffi from "koffi";
import { backendOver } from "../../dist/backend.js";
import { arenaOver } from "../../dist/engine.js";
import { Library } from "../../dist/jit/system/system.js";
import { NativeEngine } from "../../dist/native/engine.js";
import { openMachineCode } from "../../dist/native/machine-code.js";
import { alignUp } from "../../dist/schedule/block.js";

const [PAGE, NO_ACCESS, READ_AND_WRITE, PRIVATE_AND_ANONYMOUS] = [1 << 16, 0, 3, 0x22];
const c = new Library(koffi, null);
const [mmap, mprotect, munmap] = [c.func("mmap", 6), c.func("mprotect", 3), c.func("munmap", 2)];

function guarded(bytes, side) {
  const room = alignUp(bytes, PAGE);
  const start = mmap(0, room + 2 * PAGE, NO_ACCESS, PRIVATE_AND_ANONYMOUS, -1, 0);
  mprotect(start + PAGE, room, READ_AND_WRITE);
  const address = start + PAGE + (side === "end" ? room - bytes : 0);
  return { address, release: () => munmap(start, room + 2 * PAGE) };
}

/** The guard is at the `"start"` or the `"end"`, of which `missing` bytes of each array are given to it. */
export async function guardedBackend(instructionSet, side, missing = 0) {
  const generator = await openMachineCode(koffi, instructionSet);
  const { copy, addressOfArray } = generator.memory;
  const addressOf = addressOfArray.bind(generator.memory);
  const memory = { copy, addressOfArray: addressOf, advise() {}, allocate: (bytes) => guarded(bytes, side) };
  /** The stand-ins of the host's arrays, for one call of a kernel. */
  const copies = new Map();
  async function load(program) {
    const { run, unload } = await generator.load(program);
    function runOnCopies(...args) {
      run(...args);
      for (const [array, { address, release }] of copies) {
        copy(addressOf(array), address, array.byteLength - missing);
        release();
      }
      copies.clear();
    }
    return { run: runOnCopies, unload };
  }

  class GuardedEngine extends NativeEngine {
    addressOf(buffer) {
      if (typeof buffer === "number") return buffer;
      const { array } = buffer;
      if (!copies.has(array)) {
        copies.set(array, guarded(array.byteLength - missing, side));
        copy(copies.get(array).address, addressOf(array), array.byteLength - missing);
      }
      return copies.get(array).address;
    }

    arena(bytes) {
      const size = alignUp(bytes);
      if (this.held?.size !== size) this.held = { size, address: guarded(size, side).address };
      return arenaOver(koffi.view(BigInt(this.held.address), size), 0, size, this.held.address);
    }
  }
  const engine = new GuardedEngine({ ...generator, memory, load }, 2, []);
  return { name: engine.name, open: async () => backendOver(engine, []) };
}
