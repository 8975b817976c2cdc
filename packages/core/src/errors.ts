export type ErrorCode =
  | "SHAPE"
  | "DTYPE"
  | "LIMIT"
  | "CONFIG"
  | "UNSUPPORTED"
  | "BACKEND_UNAVAILABLE"
  | "OUT_OF_MEMORY"
  | "DISPOSED"
  | "DEVICE"
  | "FORMAT";

/** Every failure in opfuse. The message names the op, the offending values and the remedy. */
export class OpfuseError extends Error {
  override readonly name = "OpfuseError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

const SHOWN_ITEMS = 10;

/** A short rendering of anything a caller may have passed, for messages. */
export function show(value: unknown, depth = 0): string {
  if (typeof value === "string") return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (!Array.isArray(value)) {
    const name = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
    return name === "Object" ? "an object" : `${/^[AEIO]/.test(name) ? "an" : "a"} ${name}`;
  }
  if (depth > 1) return "[…]";
  const items = value.slice(0, SHOWN_ITEMS).map((item) => show(item, depth + 1));
  return `[${items.join(", ")}${value.length > SHOWN_ITEMS ? ", …" : ""}]`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
