// Plain decimal numbers straight from bytes, to the same bits as `Number` gives.

const [SPACE, PLUS, MINUS, ZERO, NINE, LOWER_E] = [..." +-09e"].map((character) => character.charCodeAt(0));
const LOWER_CASE = 0x20;
const [INT32_DIGITS, GROUP_DIGITS] = [9, 6];
const MAX_EXACT = 2 ** 53;
/** The powers of ten that a double holds exactly. */
const POWERS = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
/** Keeps every product below, and its error, clear of overflow and of subnormal numbers. */
const MAX_EXPONENT = 250;
/** Well above the relative error of a product of two pairs of doubles, which is about 2^-102. */
const MARGIN = 2 ** -95;
const SPLITTER = 2 ** 27 + 1;

/** Each power of ten as a sum of two doubles, worked out when it is first needed. */
const pairs = new Float64Array(2 * (2 * MAX_EXPONENT + 1));

function fillPair(exponent: number, slot: number): void {
  const unit = 1n << BigInt(exponent < 0 ? Math.ceil(-exponent * Math.log2(10)) + 120 : 0);
  const power = 10n ** BigInt(Math.abs(exponent));
  const scaled = exponent < 0 ? unit / power : power;
  pairs[slot] = Number(scaled) / Number(unit);
  pairs[slot + 1] = Number(scaled - BigInt(Number(scaled))) / Number(unit);
}

/** What rounding took from `product = a * b`, exactly (Dekker, 1971). */
function errorOf(product: number, a: number, b: number): number {
  const aHigh = a * SPLITTER - (a * SPLITTER - a);
  const bHigh = b * SPLITTER - (b * SPLITTER - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** `(head * scale + tail) * 10^exponent` in twice the precision, or NaN if even that leaves the rounding in doubt. */
function scalePrecisely(head: number, scale: number, tail: number, exponent: number): number {
  if (scale > 1e15 || Math.abs(exponent) > MAX_EXPONENT) return Number.NaN;
  const slot = 2 * (exponent + MAX_EXPONENT);
  if (pairs[slot] === 0) fillPair(exponent, slot);
  const shifted = head * scale;
  const high = shifted + tail;
  const low = tail - (high - shifted) + errorOf(shifted, head, scale);
  const product = high * pairs[slot];
  const rest = errorOf(product, high, pairs[slot]) + (high * pairs[slot + 1] + low * pairs[slot]);
  const value = product + (rest + product * MARGIN);
  return value === product + (rest - product * MARGIN) ? value : Number.NaN;
}

/** Goes on at `from` with a number whose digits so far are `known`, and whose mark, if it has had one, is at `pointAt`. */
function parseRest(
  bytes: Uint8Array,
  from: number,
  mark: number,
  known: number,
  pointAt: number,
  out: Float64Array,
  index: number,
): number {
  // Up to 15 digits that count, and then the rest.
  let head = known;
  let tail = 0;
  let scale = 1;
  let point = pointAt;
  let at = from;
  let byte = bytes[at];
  for (;;) {
    // Integers take a digit several times faster than doubles do.
    const start = at;
    let group = 0;
    for (; byte >= ZERO && byte <= NINE && at < start + GROUP_DIGITS; byte = bytes[++at])
      group = (group * 10 + byte - ZERO) | 0;
    const power = POWERS[at - start];
    if (head < 1e9) head = head * power + group;
    else {
      tail = tail * power + group;
      scale *= power;
    }
    if (byte === mark && point < 0) {
      point = at;
      byte = bytes[++at];
    } else if (!(byte >= ZERO && byte <= NINE)) break;
  }
  let exponent = point < 0 ? 0 : point + 1 - at;
  const digits = head * scale + tail;

  if ((byte | LOWER_CASE) === LOWER_E) {
    byte = bytes[++at];
    const sign = byte === MINUS ? -1 : 1;
    if (byte === MINUS || byte === PLUS) byte = bytes[++at];
    const start = at;
    let stated = 0;
    for (; byte >= ZERO && byte <= NINE && at < start + 4; byte = bytes[++at])
      stated = stated * 10 + (byte - ZERO);
    if (at === start) return -1;
    exponent += sign > 0 ? stated : 0 - stated;
  } else if (point < 0 && digits >= MAX_EXACT) return -1;

  let value: number;
  // One operation on exact operands rounds correctly (Clinger, 1990).
  if (digits < MAX_EXACT && exponent <= 0 && exponent > -POWERS.length) value = digits / POWERS[0 - exponent];
  else if (digits < MAX_EXACT && exponent > 0 && exponent < POWERS.length) value = digits * POWERS[exponent];
  else value = scalePrecisely(head, scale, tail, exponent);
  out[index] = value;
  return Number.isNaN(value) ? -1 : at;
}

/**
 * Stores the number that starts at `from`, and gives the offset after it. It gives -1 for what needs a closer look,
 * which includes whole numbers past 2^53. Some byte that is no part of a number must follow.
 */
export function parseDecimal(
  bytes: Uint8Array,
  from: number,
  mark: number,
  out: Float64Array,
  index: number,
): number {
  let at = from;
  let byte = bytes[at];
  let sign = 1;
  if (byte < ZERO) {
    while (byte === SPACE) byte = bytes[++at];
    if (byte === MINUS) sign = -1;
    if (byte === MINUS || byte === PLUS) byte = bytes[++at];
  }
  // Most numbers end while their digits still fit in an int32.
  const first = at;
  const limit = first + INT32_DIGITS;
  let digits = 0;
  let point = -1;
  for (; byte >= ZERO && byte <= NINE && at < limit; byte = bytes[++at])
    digits = (digits * 10 + byte - ZERO) | 0;
  if (byte === mark) {
    point = at;
    for (byte = bytes[++at]; byte >= ZERO && byte <= NINE && at < limit; byte = bytes[++at])
      digits = (digits * 10 + byte - ZERO) | 0;
  }
  if (at - first === (point < 0 ? 0 : 1)) return -1;
  if (at < limit && (byte | LOWER_CASE) !== LOWER_E) {
    out[index] = sign * (digits / POWERS[point < 0 ? 0 : at - point - 1]);
    return at;
  }
  const stop = parseRest(bytes, at, mark, digits, point, out, index);
  out[index] *= sign;
  return stop;
}
