import { isForeign, KEEP_ONE_COPY, OTHER_COPY } from "./copies.js";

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

  /** Holds for the errors of another copy of this package too, which are those that explain that there are two. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore-start lint/complexity/noThisInStatic: a subclass inherits this, and keeps the usual test
    if (this === OpfuseError && value instanceof Error && value.name === "OpfuseError") return true;
    return super[Symbol.hasInstance](value);
    // biome-ignore-end lint/complexity/noThisInStatic: as above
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
    if (isForeign(value)) return `a ${name} ${OTHER_COPY} (${KEEP_ONE_COPY})`;
    return name === "Object" ? "an object" : `${/^[AEIO]/.test(name) ? "an" : "a"} ${name}`;
  }
  if (depth > 1) return "[…]";
  const items = value.slice(0, SHOWN_ITEMS).map((item) => show(item, depth + 1));
  return `[${items.join(", ")}${value.length > SHOWN_ITEMS ? ", …" : ""}]`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
