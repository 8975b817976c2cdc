// Plain decimal numbers straight from bytes, to the same bits as `Number` gives.

const [SPACE, PLUS, MINUS, ZERO, NINE, LOWER_E] = [..." +-09e"].map((character) => character.charCodeAt(0));
const LOWER_CASE = 0x20;
const SHORT_LENGTH = 9;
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

/**
 * Stores the number that starts at `from`, and gives the offset after it. It gives -1 for what needs a closer look,
 * which includes whole numbers past 2^53. Some byte that is no part of a number must follow.
 */
function parseAny(bytes: Uint8Array, from: number, mark: number, out: Float64Array, index: number): number {
  let at = from;
  let byte = bytes[at];
  while (byte === SPACE) byte = bytes[++at];
  const isNegative = byte === MINUS;
  if (isNegative || byte === PLUS) byte = bytes[++at];

  // The first 15 digits that count, and then the rest.
  let head = 0;
  let tail = 0;
  let scale = 1;
  let point = -1;
  const first = at;
  for (; ; byte = bytes[++at]) {
    if (byte < ZERO || byte > NINE) {
      if (byte !== mark || point >= 0) break;
      point = at;
    } else if (head < 1e14) head = head * 10 + (byte - ZERO);
    else {
      tail = tail * 10 + (byte - ZERO);
      scale *= 10;
    }
  }
  if (at - first === (point < 0 ? 0 : 1)) return -1;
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
  out[index] = isNegative ? -value : value;
  return Number.isNaN(value) ? -1 : at;
}

/** The same, and quicker for the usual number, whose digits fit in an int32 and have no exponent. */
export function parseDecimal(
  bytes: Uint8Array,
  from: number,
  mark: number,
  out: Float64Array,
  index: number,
): number {
  const first = bytes[from] === MINUS ? from + 1 : from;
  const limit = first + SHORT_LENGTH;
  let at = first;
  let digits = 0;
  let byte = bytes[at];
  for (; byte >= ZERO && byte <= NINE && at < limit; byte = bytes[++at])
    digits = (digits * 10 + byte - ZERO) | 0;
  const point = at;
  if (byte === mark)
    for (byte = bytes[++at]; byte >= ZERO && byte <= NINE && at < limit; byte = bytes[++at])
      digits = (digits * 10 + byte - ZERO) | 0;
  if (point === first || at >= limit || (byte | LOWER_CASE) === LOWER_E)
    return parseAny(bytes, from, mark, out, index);
  const value = at === point ? digits : digits / POWERS[at - point - 1];
  out[index] = first === from ? value : -value;
  return at;
}
