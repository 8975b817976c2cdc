// A copy that may bypass the cache. A line that is only partly streamed is very slow, so its ends never do.
import { LINE_BYTES } from "./block.js";
import type { Code, Machine, Program, Word } from "./code.js";
import { copyLine } from "./line.js";

/** `plain` copies through the cache, and takes the same three arguments. */
export function copyStretch(
  code: Code,
  machine: Machine,
  plain: Program,
  args: readonly Word[],
  streams: Word,
): void {
  const [to, from, bytes] = args;
  const streamed = (): void => {
    const head = code.and(code.sub(0, to), LINE_BYTES - 1);
    const end = code.sub(bytes, code.and(code.add(to, bytes), LINE_BYTES - 1));
    code.when(head, () => code.call(plain, to, from, head));
    const line = (at: Word): void =>
      copyLine(code, machine, "streamWhole", code.add(to, at), code.add(from, at));
    code.count(end, LINE_BYTES, line, head);
    const tail = code.sub(bytes, end);
    code.when(tail, () => code.call(plain, code.add(to, end), code.add(from, end), tail));
  };
  const isWorthIt = machine.streams ? code.and(streams, code.lt(2 * LINE_BYTES, bytes)) : 0;
  code.when(isWorthIt, streamed, () => code.call(plain, ...args));
}
