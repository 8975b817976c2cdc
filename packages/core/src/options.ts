import { OpfuseError, show } from "./errors.js";

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  // Testing the chain's length, not for Object.prototype, accepts objects from other realms.
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** What one option accepts, and how a message says so. */
export interface OptionRule {
  readonly expected: string;
  accepts(value: unknown): boolean;
}

export const anything: OptionRule = { expected: "anything", accepts: () => true };
export const aBoolean: OptionRule = { expected: "true or false", accepts: (v) => typeof v === "boolean" };
export const aFunction: OptionRule = { expected: "a function", accepts: (v) => typeof v === "function" };
export const aSignal: OptionRule = { expected: "an AbortSignal", accepts: (v) => v instanceof AbortSignal };
export const aText: OptionRule = {
  expected: "a non-empty string",
  accepts: (value) => typeof value === "string" && value !== "",
};

export function oneOf(choices: readonly unknown[]): OptionRule {
  return {
    expected: `one of ${choices.map((choice) => show(choice)).join(", ")}`,
    accepts: (value) => choices.includes(value),
  };
}

export function anInteger(min: number, max: number): OptionRule {
  return {
    expected: `a whole number from ${min} to ${max}`,
    accepts: (value) => Number.isInteger(value) && (value as number) >= min && (value as number) <= max,
  };
}

/** Refuses unknown keys and bad values, so that a typo never silently selects a default. */
export function checkOptions(
  who: string,
  options: unknown,
  rules: Readonly<Record<string, OptionRule>>,
): void {
  if (options === undefined) return;
  const valid = (): string => Object.keys(rules).join(", ") || "none";
  if (!isPlainObject(options)) {
    throw new OpfuseError(
      "CONFIG",
      `${who}: options must be an object, got ${show(options)}. Valid keys: ${valid()}.`,
    );
  }
  for (const key of Object.keys(options)) {
    if (!Object.hasOwn(rules, key)) {
      throw new OpfuseError("CONFIG", `${who}: unknown key ${show(key)}. Valid keys: ${valid()}.`);
    }
    const value = options[key];
    if (value !== undefined && !rules[key].accepts(value)) {
      throw new OpfuseError("CONFIG", `${who}: ${key} must be ${rules[key].expected}, got ${show(value)}.`);
    }
  }
}
