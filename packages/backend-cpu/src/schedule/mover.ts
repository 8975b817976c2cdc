// Takes elements through registers, whatever they mean. One of under four bytes has a lane to itself.
import type { Code, Machine, Narrow, Register, Word } from "./code.js";

export const perRegister = ({ vectorBytes }: Pick<Machine, "vectorBytes">, unit: number): number =>
  vectorBytes / Math.max(unit, 4);

export interface Mover {
  load(address: Word): Register;
  /** One element, in every lane. */
  loadSplat(address: Word): Register;
  store(address: Word, register: Register, offset?: number): void;
}

export function moverOf(code: Code, unit: number): Mover {
  const narrow = unit < 4 ? (`uint${8 * unit}` as Narrow) : undefined;
  const type = narrow ? "i32" : unit === 4 ? "f32" : "f64";
  return {
    load: (address) => code.value(type, { op: "load", offset: 0, narrow }, address),
    loadSplat: (address) =>
      narrow
        ? code.value(type, { op: "splat" }, code.loadUnsigned(address, 0, unit as 1 | 2))
        : code.value(type, { op: "loadSplat", offset: 0 }, address),
    store: (address, register, offset = 0) => code.effect({ op: "store", offset, narrow }, address, register),
  };
}
