// What the npm peers share. They live in peers/npm, outside the workspace, so the little that is used of each is typed by hand.
import { createRequire } from "node:module";
import { Lacks, type Task } from "../protocol.js";

export const NPM_PEERS = new URL("../../peers/npm/", import.meta.url);

export const requirePeer = createRequire(NPM_PEERS);

export function peerVersion(name: string): string {
  return `${name} ${requirePeer("./package.json").dependencies[name]}`;
}

export interface Ops<T> {
  exp(x: T): T;
  log(x: T): T;
  mul(a: T, b: T): T;
  sub(a: T, b: T): T;
  sum(x: T, axis: number): T;
  /** 0 where `x` is 0, else `otherwise`. */
  keepZeros(x: T, otherwise: T): T;
}

/** None of the libraries has xlogy. They are spared its rule that a NaN beats a zero. */
export function formulaFor<T>({ workload, axis, dtype }: Task, ops: Ops<T>): (x: T, y: T) => T {
  if (dtype !== "float32") throw new Lacks("measured in float32 only");
  const xlogy = (x: T, y: T): T => ops.keepZeros(x, ops.mul(x, ops.log(y)));
  if (workload === "exp-mul") return (a, p) => ops.exp(ops.mul(a, p));
  if (workload === "xlogy") return xlogy;
  if (workload === "kl") return (p, q) => ops.sum(ops.sub(xlogy(p, p), xlogy(p, q)), axis);
  throw new Lacks("it has no cummax");
}

export function pickFromOnlyResult(
  data: ArrayLike<number>,
  [positions]: readonly (readonly number[])[],
): number[][] {
  return [positions.map((position) => data[position])];
}
