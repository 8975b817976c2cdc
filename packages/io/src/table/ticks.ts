// Integers that count time, spelled as ISO 8601 does, with every digit that they hold.
import { labels, type ValueType } from "./values.js";

const NANOSECONDS = { days: 86_400_000_000_000n, s: 1_000_000_000n, ms: 1_000_000n, us: 1000n, ns: 1n };
const JULIAN_DAY_OF_1970 = 2_440_588n;

export type TickUnit = keyof typeof NANOSECONDS;
/** Ticks count from 1970 on a wall clock, from 1970 in UTC, or from midnight. */
export type Clock = "local" | "utc" | "time of day";

function spell(nanoseconds: bigint, clock: Clock): string {
  const part = ((nanoseconds % NANOSECONDS.s) + NANOSECONDS.s) % NANOSECONDS.s;
  const date = new Date(Number((nanoseconds - part) / NANOSECONDS.ms));
  if (Number.isNaN(date.getTime())) return `${nanoseconds} ns from 1970`;
  const [day, time] = date.toISOString().split(/[T.]/);
  const fraction = part === 0n ? "" : `.${String(part).padStart(9, "0")}`.replace(/(?:000)+$/, "");
  if (clock === "time of day") return time + fraction;
  // pandas stores plain dates as their midnights.
  if (clock === "local" && nanoseconds % NANOSECONDS.days === 0n) return day;
  return `${day}T${time}${fraction}${clock === "utc" ? "Z" : ""}`;
}

const viewOf = ({ buffer, byteOffset, length }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset, length);

export function ticks(width: number, unit: TickUnit, clock: Clock): ValueType {
  const isDate = clock !== "time of day";
  return labels(isDate ? "date" : "text", {
    ticks: { width, isDate },
    spell(bytes) {
      const view = viewOf(bytes);
      const count = width === 4 ? BigInt(view.getInt32(0, true)) : view.getBigInt64(0, true);
      return spell(count * NANOSECONDS[unit], clock);
    },
  });
}

/** Parquet's INT96: nanoseconds of the day, then a Julian day. Its range is too wide for one int64. */
export const julianTimestamps = (): ValueType =>
  labels("date", {
    spell(bytes) {
      const view = viewOf(bytes);
      const days = BigInt(view.getInt32(8, true)) - JULIAN_DAY_OF_1970;
      return spell(days * NANOSECONDS.days + view.getBigInt64(0, true), "local");
    },
  });
