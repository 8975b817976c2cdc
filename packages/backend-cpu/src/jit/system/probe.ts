// A small kernel that is run at opening, in case a processor, an emulator or a hypervisor is not what it says.
import { Code, type Machine, type Program, type Register } from "../../schedule/code.js";
import type { Target } from "../target.js";
import type { Loader } from "./loader.js";

const VECTORS = 3;
/** Its square has a last bit that only a fused multiply-add keeps. */
const FACTOR = 1 + 2 ** -12;

/** Each vector of integers at the block becomes floats, in reverse. */
function probeProgram({ vectorBytes }: Machine): Program {
  const code = new Code("probe");
  const lanes = Array.from({ length: vectorBytes / 4 }, (_, lane) => lane).reverse();
  const all = (value: number): Register => code.constant("f32", new Array<number>(lanes.length).fill(value));
  code.count(VECTORS, 1, (index) => {
    const address = code.at(code.block, index, vectorBytes);
    const x = code.value("f32", { op: "convert" }, code.value("i32", { op: "load", offset: 0 }, address));
    const residue = code.value("f32", { op: "fma" }, all(FACTOR), all(FACTOR), all(-1 - 2 ** -11));
    const chosen = code.value(
      "f32",
      { op: "select" },
      code.value("i32", { op: "lt" }, x, all(5)),
      residue,
      x,
    );
    code.effect(
      { op: "store", offset: 0 },
      address,
      code.value("f32", { op: "shuffle", lanes }, chosen, chosen),
    );
  });
  return code.finish();
}

/** Throws if the target's code cannot be loaded, or gives a wrong value. */
export function probe(loader: Loader, target: Target): void {
  const lanes = target.machine.vectorBytes / 4;
  const data = Int32Array.from({ length: VECTORS * lanes }, (_, index) => index);
  const kernel = loader.load(probeProgram(target.machine), target);
  loader.callable(kernel.address)(loader.addressOfArray(data), 0, 0);
  kernel.release();
  for (const [index, value] of new Float32Array(data.buffer).entries()) {
    const source = index ^ (lanes - 1);
    const expected = source < 5 ? 2 ** -24 : source;
    if (value !== expected) throw new Error(`a probe kernel gave ${value} for ${expected}`);
  }
}
