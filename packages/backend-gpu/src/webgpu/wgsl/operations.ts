// Arithmetic in WGSL: the library's function where it has one, else the language's own operator or built-in.
import type { Computation } from "../../shader/ir.js";
import type { Library } from "./library.js";
import { TYPES } from "./types.js";

const INFIX: Readonly<Record<string, string>> = {
  add: "+",
  sub: "-",
  mul: "*",
  div: "/",
  and: "&",
  or: "|",
  xor: "^",
  shiftRight: ">>",
  eq: "==",
  lt: "<",
  le: "<=",
};

/** `args` are printed already. Whatever is not a call comes in parentheses. */
export function printOperation(computation: Computation, args: readonly string[], library: Library): string {
  const { op, type } = computation;
  const [a, b, c] = args;
  const from = computation.args[0].type;
  const call = (name: string): string => `${name}(${args.join(", ")})`;
  switch (computation.op) {
    case "select":
      return `select(${c}, ${b}, ${a})`;
    case "shuffleUp":
      return type === "bool" ? `(subgroupShuffleUp(u32(${a}), ${b}) != 0u)` : call("subgroupShuffleUp");
    case "not":
      return `(!${a})`;
    case "shl":
    case "shr": {
      const [wide, by] = [library.use(`${op}_${from}`), `${computation.by}u`];
      return wide ? `${wide}(${a}, ${by})` : `(${a} ${op === "shl" ? "<<" : ">>"} ${by})`;
    }
    case "convert":
    case "bitcast": {
      const conversion = op === "convert" && library.use(`${from}_to_${type}`);
      if (conversion) return call(conversion);
      return TYPES[from] === TYPES[type] ? a : call(`bitcast<${TYPES[type]}>`);
    }
    default: {
      if (op === "eq" && from === "f32" && a === b) return `(!${library.use("is_nan")}(${a}))`;
      const own = library.use(`${computation.op === "intrinsic" ? computation.name : op}_${from}`);
      if (own) return call(own);
      if (op === "neg") return `(${TYPES[from]}() - ${a})`;
      if (op === "xor" && from === "bool") return `(${a} != ${b})`;
      return op in INFIX ? `(${a} ${INFIX[op]} ${b})` : call(op);
    }
  }
}
