// Prints docs/ops.md from the registry of built-in ops. Build first.
import { builtins, DTYPES } from "../packages/opfuse/dist/index.js";

const SECTIONS = [
  {
    title: "Elementwise",
    kinds: ["map"],
    intro:
      "Operands broadcast as in NumPy, and each may be a tensor or a number (`cast` takes a tensor, and `full` a number). " +
      "The ops marked † are primitives. Each of the others but the bit ops has a body made of primitives, so a backend need not know it.",
  },
  {
    title: "Scans",
    kinds: ["scan"],
    intro:
      "Scans are inclusive, and run along `dim`, which counts from the end if negative. " +
      "`reverse: true` runs from the last element; indices are still positions in `x`.",
  },
  {
    title: "Reductions",
    kinds: ["reduce"],
    intro:
      "`dim` is a number, a list (except for `argmax` and `argmin`), or absent for every axis. " +
      "`keepDims: true` leaves the reduced axes with size 1. `equal` gives one bool of shape `[1]`.",
  },
  {
    title: "Series and other composites",
    kinds: ["composite"],
    intro:
      "[Series](series.md) describes the windows, shifts and weighted ops. `allclose` gives one bool of shape `[1]`.",
  },
  {
    title: "Views",
    kinds: ["view"],
    intro: "A view changes strides and moves no data, except for a `reshape` that strides cannot express.",
  },
  { title: "Indexing and positions", kinds: ["gather", "concat", "arange"] },
];

/** @param {import("opfuse").Op} op */
function rowFor({ name, signature, summary, dtypes, primitive }) {
  const lacking = DTYPES.filter((dtype) => !dtypes.includes(dtype));
  const accepted = lacking.length > 0 ? `all but ${lacking.join(", ")}` : "all";
  return `| \`${name}${signature}\`${primitive ? " †" : ""} | ${accepted} | ${summary.replaceAll("|", "\\|")} |`;
}

const sections = SECTIONS.map(({ title, kinds, intro }) => {
  const rows = builtins.list().filter(({ kind }) => kinds.includes(kind));
  const table = ["| Op | Dtypes | Result |", "|---|---|---|", ...rows.map(rowFor)].join("\n");
  return [`## ${title}`, intro, table].filter(Boolean).join("\n\n");
});

console.log(`<!-- Generated: npm run build && node scripts/op-reference.mjs > docs/ops.md -->

# Ops

Every op is exported from \`opfuse\`. The dtypes are ${DTYPES.map((dtype) => `\`${dtype}\``).join(", ")}.
[Semantics](semantics.md) gives the dtype of each result and the error bounds, and [Writing an op](writing-an-op.md) shows how to add your own.

${sections.join("\n\n")}`);
