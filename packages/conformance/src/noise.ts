/** A number in [0, 1) that looks random, and depends on nothing but its arguments. */
export function noise(index: number, seed = 0): number {
  let bits = Math.imul(index + 1, 0x9e3779b1) ^ seed;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}
