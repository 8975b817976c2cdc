/**
 * Ascend's exp may flush a float32 result below this to zero. At high precision, such a result is computed again
 * as exp(x / 2)², where only the last multiplication leaves the normal range.
 */
export const SMALLEST_NORMAL = 2 ** -126;
