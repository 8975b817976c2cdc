// Ascend C's vector instructions on one tile. Every value is held as float32: a half type is rounded after each op,
// and a bool is 0 or 1.
import type { DType } from "@opfuse/core";
import { isHalf } from "@opfuse/core/internal";
import type { VectorUnit } from "../products.js";

/** A tile in the on-chip buffer, written once. A bool is a byte in memory; a mask has a bit for each element. */
export interface Register {
  readonly type: "float32" | "float16" | "bfloat16" | "bool" | "mask";
}

/** A register, or a C++ expression that is the same for every element. */
export type Term = Register | string;

export interface Instruction {
  readonly name: string;
  readonly result: Register;
  readonly args: readonly Term[];
}

/** The configuration under which a 950's Exp does not flush a subnormal result. */
export const KEEP_SUBNORMALS = "keepSubnormals";

export const [ZERO, ONE] = ["0.0f", "1.0f"];

export class Emitter {
  readonly instructions: Instruction[] = [];
  /** What a rounded value or a 0-or-1 came from. Where its readers use that instead, it is dropped as dead. */
  readonly #unrounded = new Map<Term, { dtype: DType; before: Term }>();
  readonly #masks = new Map<Term, Register>();

  constructor(readonly unit: VectorUnit) {}

  emit(name: string, args: readonly Term[], type: Register["type"] = "float32"): Register {
    const result = { type };
    this.instructions.push({ name, result, args });
    return result;
  }

  splat(term: Term): Register {
    return typeof term === "string" ? this.emit("Duplicate", [term]) : term;
  }

  add(x: Term, y: Term): Register {
    return this.#commuting("Add", x, y);
  }

  mul(x: Term, y: Term): Register {
    return this.#commuting("Mul", x, y);
  }

  neg(x: Term): Register {
    return this.mul(x, "-1.0f");
  }

  /** For an instruction that has no form with a scalar on the A2. */
  onTiles(name: string, ...args: Term[]): Register {
    const tiles = args.map((arg) => this.splat(arg));
    return this.emit(name, tiles);
  }

  compare(mode: "EQ" | "LT" | "LE", x: Term, y: Term): Register {
    const name = typeof y === "string" ? "CompareScalar" : "Compare";
    const mask = this.emit(name, [this.splat(x), y, `CMPMODE::${mode}`], "mask");
    const truth = this.#select(mask, ONE, ZERO);
    this.#masks.set(truth, mask);
    return truth;
  }

  where(condition: Term, x: Term, y: Term): Register {
    const mask = this.#masks.get(condition);
    return mask ? this.#select(mask, x, y) : this.where(this.compare("EQ", condition, ONE), x, y);
  }

  /** From a dtype's storage. Bytes convert only to and from float16. */
  load(stored: Register): Register {
    if (stored.type === "float32") return stored;
    return this.load(
      this.emit("Cast", [stored, "RoundMode::CAST_NONE"], stored.type === "bool" ? "float16" : "float32"),
    );
  }

  /** To the storage of a dtype narrower than float32. */
  narrow(term: Term, dtype: DType): Register {
    const rounded = this.#unrounded.get(term);
    const source =
      dtype === "bool"
        ? this.narrow(term, "float16")
        : this.splat(rounded?.dtype === dtype ? rounded.before : term);
    return this.emit("Cast", [source, "RoundMode::CAST_RINT"], dtype as Register["type"]);
  }

  round(term: Term, dtype: DType): Term {
    if (!isHalf(dtype)) return term;
    const rounded = this.load(this.narrow(term, dtype));
    this.#unrounded.set(rounded, { dtype, before: term });
    return rounded;
  }

  /** Adds and Muls take a scalar as their second operand. */
  #commuting(name: "Add" | "Mul", x: Term, y: Term): Register {
    if (typeof y === "string") return this.emit(`${name}s`, [this.splat(x), y]);
    return typeof x === "string" ? this.emit(`${name}s`, [y, x]) : this.emit(name, [x, y]);
  }

  #select(mask: Register, x: Term, y: Term): Register {
    const mode = typeof y === "string" ? "SCALAR" : "TENSOR";
    return this.emit("Select", [mask, this.splat(x), y, `SELMODE::VSEL_TENSOR_${mode}_MODE`]);
  }
}
