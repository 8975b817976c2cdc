// The kernels that a sweep is made from. A gpu.js thread gives one float and shares nothing, so a fold goes in levels:
// each level totals the blocks of the one below, and a scan then comes back down, carrying each block's prefix.
import type { Access, Expr, Geometry, SweepFold } from "@opfuse/codegen/internal";
import { type KernelText, type Names, Writer } from "./writer.js";

/** Each thread of a scan goes over its block up to itself, so small blocks keep the work near linear. */
export const BLOCK = 8;

/** Some of a geometry's axes, by number. A kernel depends on which they are, but not on their sizes. */
type Axes = readonly number[];

/** The values of the parameters that `Reader` asks for. */
export function geometryValues(
  { axes, offsets }: Geometry,
  accesses: readonly Access[],
): Record<string, number> {
  return Object.fromEntries([
    ...axes.map(({ size }, axis) => [`size${axis}`, size]),
    ...accesses.flatMap((access, n) => [
      [`${nameOf(access)}Offset`, offsets[n]],
      ...axes.map(({ strides }, axis) => [`${nameOf(access)}Stride${axis}`, strides[n]]),
    ]),
  ]);
}

export const nameOf = ({ key }: Access): string => key.replaceAll(" ", "");

/** Computes expressions at one position. */
class Reader {
  readonly names: Names = new Map();

  constructor(
    private readonly w: Writer,
    private readonly coordinates: ReadonlyMap<number, string> = new Map(),
  ) {}

  /** A reader that is also at the row-major `index` among `axes`. */
  at(index: string, axes: Axes): Reader {
    const coordinates = new Map(this.coordinates);
    let rest = index;
    for (const axis of axes.toReversed()) {
      const [quotient, remainder] =
        axis === axes[0] ? ["", rest] : this.w.divide(rest, this.w.parameter(`size${axis}`));
      coordinates.set(axis, remainder);
      rest = quotient;
    }
    return new Reader(this.w, coordinates);
  }

  bind(variables: readonly Expr[], values: readonly string[]): this {
    for (const [part, variable] of variables.entries()) this.names.set(variable, this.w.define(values[part]));
    return this;
  }

  valueOf = (expr: Expr): string =>
    this.w.valueOf(expr, this.names, (read) => this.#read((read as Expr & { op: "read" }).access));

  #read(access: Access): string {
    const [{ w }, name] = [this, nameOf(access)];
    const steps = [...this.coordinates].map(
      ([axis, at]) => ` + ${at} * ${w.parameter(`${name}Stride${axis}`)}`,
    );
    const address = `${w.parameter(`${name}Offset`)}${steps.join("")}`;
    return access.kind === "index" ? address : `${w.parameter(name)}[${w.define(address)}]`;
  }
}

export function mapKernel(value: Expr, axes: Axes): KernelText {
  const w = new Writer();
  return w.finish(new Reader(w).at(w.define("this.thread.x"), axes).valueOf(value));
}

/** Puts a part of a concat among the parts that are already there. Outermost axes have the longest strides. */
export function placeKernel(rank: number): KernelText {
  const w = new Writer();
  const place = w.define("this.thread.x");
  let [rest, index] = [w.define(`${place} - ${w.parameter("offset")}`), w.parameter("zero")];
  const inside = [`${rest} >= 0`];
  for (let axis = 0; axis < rank; axis++) {
    const [at, remainder] = w.divide(rest, w.parameter(`stride${axis}`));
    inside.push(`${at} < ${w.parameter(`size${axis}`)}`);
    [rest, index] = [remainder, w.define(`${index} * size${axis} + ${at}`)];
  }
  w.line(`if (${[...inside, `${rest} === 0`].join(" && ")}) return ${w.parameter("part")}[${index}];`);
  return w.finish(`${w.parameter("before")}[${place}]`);
}

export interface Level {
  readonly fold: SweepFold;
  /** At the first level, items are the sweep's elements; above it, they are the states in `item0` and so on. */
  readonly source?: { readonly kept: Axes; readonly folded: Axes };
  /** Whether a thread gives an item with all before it, or the total of a block. */
  readonly scans: boolean;
  /** Whether blocks after the first start from the scanned totals in `carry0` and so on. */
  readonly carries: boolean;
  /** The argument `wanted` picks among these, or among the parts of the state if there are none. */
  readonly results?: readonly Expr[];
}

/** Results, items and carries all lie as (outer, position, inner). */
export function levelKernel({ fold, source, scans, carries, results }: Level): KernelText {
  const w = new Writer();
  const [inner, perRow, items, blocks] = ["inner", "perRow", "items", "blocks"].map((name) =>
    w.parameter(name),
  );
  const [rest, across] = w.divide(w.define("this.thread.x"), inner);
  const [outer, place] = w.divide(rest, perRow);
  const position = scans
    ? w.define(`${w.parameter("reversed")} > 0.5 ? ${perRow} - 1 - ${place} : ${place}`)
    : place;
  const block = scans ? w.define(`Math.floor(${position} * ${1 / BLOCK})`) : place;
  const end = w.define(scans ? `${position} + 1` : items);
  const row = new Reader(w).at(w.define(`${outer} * ${inner} + ${across}`), source?.kept ?? []);

  const load = (array: string, length: string, at: string): string[] => {
    const index = w.define(`(${outer} * ${length} + ${at}) * ${inner} + ${across}`);
    return fold.outcome.map((_, part) => `${w.parameter(array + part)}[${index}]`);
  };
  const state = fold.identity.map((part) => w.define(row.valueOf(part), "let"));
  const assign = (values: readonly string[]): void => {
    for (const [part, name] of state.entries()) w.line(`${name} = ${values[part]};`);
  };
  const absorb = (later: readonly string[]): void =>
    assign(fold.combined.map(new Reader(w).bind(fold.earlier, state).bind(fold.later, later).valueOf));

  if (carries) {
    w.line(`if (${block} > 0.5) {`);
    assign(load("carry", blocks, `${block} - 1`));
    w.line("}");
  }
  w.line(`for (let k = 0; k < ${BLOCK}; k++) {`);
  const at = w.define(`${block} * ${BLOCK} + k`);
  w.line(`if (${at} >= ${end}) break;`);
  absorb(source ? fold.element.map(row.at(at, source.folded).valueOf) : load("item", items, at));
  w.line("}");

  const values = results?.map(new Reader(w).bind(fold.outcome, state).valueOf) ?? state;
  return w.finish(
    values.reduce((others, value, n) =>
      w.define(`${w.parameter("wanted")} > ${n - 0.5} ? ${value} : ${others}`),
    ),
  );
}
