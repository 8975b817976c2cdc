// The order that routines share, as unsigned keys, and the binary search in it.
import { isFloatType, isWideType } from "@opfuse/codegen/internal";
import type { Local, Value } from "../shader/ir.js";
import { add, and, bitcast, constant, lt, select, shiftRight, sub, xor } from "../shader/syntax.js";
import type { StepWriter } from "./writer.js";

const INFINITY_BITS = { u32: 0x7f80_0000n, u64: 0x7ff0n << 48n };

const widthOf = ({ type }: Value): bigint => (isWideType(type) ? 64n : 32n);

const keyConstant = (like: Value, bits: bigint): Value =>
  isWideType(like.type) ? constant(bits, "u64") : constant(Number(bits), "u32");

export const greatestKey = (like: Value): Value => keyConstant(like, (1n << widthOf(like)) - 1n);

/** Only bits are looked at, so float64 can be ordered on a device that cannot compute with it. */
export function keyOf(writer: StepWriter, x: Value, descending = false): Value {
  const ascending = ascendingKey(writer, x);
  return writer.let("key", descending ? xor(ascending, greatestKey(x)) : ascending);
}

function ascendingKey(writer: StepWriter, x: Value): Value {
  const type = isWideType(x.type) ? "u64" : "u32";
  if (x.type === type) return x;
  const signBit = 1n << (widthOf(x) - 1n);
  const [bits, sign] = [bitcast(x, type), keyConstant(x, signBit)];
  if (!isFloatType(x.type)) return xor(bits, sign);
  const magnitude = writer.let("magnitude", and(bits, keyConstant(x, signBit - 1n)));
  const ordered = select(lt(bits, sign), add(sign, magnitude), sub(sign, magnitude));
  return select(lt(keyConstant(x, INFINITY_BITS[type]), magnitude), greatestKey(x), ordered);
}

/** The value of the parameter `halvings`, for a search among so many elements. */
export const halvingsOf = (elements: number): number => 32 - Math.clz32(elements);

/** The first place from `start` up to `end` that is not `before` the one sought. */
export function search(writer: StepWriter, start: Value, end: Value, before: (at: Value) => Value): Local {
  const [low, high] = [writer.var("low", start), writer.var("high", end)];
  writer.repeat(writer.parameter("halvings"), () =>
    writer.when(lt(low, high), () => {
      const middle = writer.let("middle", shiftRight(add(low, high), 1));
      const isBefore = writer.let("is_before", before(middle));
      writer.assign(low, select(isBefore, add(middle, 1), low));
      writer.assign(high, select(isBefore, high, middle));
    }),
  );
  return low;
}
