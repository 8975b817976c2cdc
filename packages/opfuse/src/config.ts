import { type BackendFactory, OpfuseError } from "@opfuse/core";
import {
  aBoolean,
  aText,
  checkOptions,
  isFactory,
  isPlainObject,
  type OptionRule,
  show,
} from "@opfuse/core/internal";
import { BACKEND_NAMES, type BackendName, FAMILIES, type FamilyOptions } from "./backends.js";

/** An outside backend, by the name of a package whose default export is its factory. */
export interface BackendPackage {
  package: string;
  options?: object;
}

export type BackendChoice = BackendName | BackendFactory | BackendPackage;

export interface Config extends FamilyOptions {
  /** A list is tried in order. The default is `"cpu"`. */
  backend?: BackendChoice | readonly BackendChoice[];
  /** `true` runs the ops that the backend lacks on the CPU. */
  fallback?: boolean | BackendFactory;
  /** `false` runs one op per kernel. */
  fuse?: boolean;
}

export interface ConfigSource {
  /** Names the source in messages. */
  readonly origin: string;
  readonly config: unknown;
}

const anObject: OptionRule = { expected: "an object", accepts: isPlainObject };

const RULES: Readonly<Record<string, OptionRule>> = {
  backend: {
    expected: "a backend, or a list of at least one",
    accepts: (value) => [value].flat().length > 0,
  },
  fallback: {
    expected: "true, false or a backend",
    accepts: (value) => aBoolean.accepts(value) || isFactory(value),
  },
  fuse: aBoolean,
  ...Object.fromEntries(Object.keys(FAMILIES).map((family) => [family, anObject])),
};

function checkChoice(origin: string, choice: unknown): void {
  if (isFactory(choice) || BACKEND_NAMES.includes(choice as BackendName)) return;
  if (isPlainObject(choice) && choice.package !== undefined) {
    checkOptions(`${origin}: backend`, choice, { package: aText, options: anObject });
    return;
  }
  throw new OpfuseError(
    "CONFIG",
    `${origin}: unknown backend ${show(choice)}. Use ${BACKEND_NAMES.join(", ")}, a factory's object, or { "package": NAME }.`,
  );
}

const defined = (object: object): [string, unknown][] =>
  Object.entries(object).filter(([, value]) => value !== undefined);

/** Later sources win key by key, within a family's section too. Even an overridden mistake is reported. */
export function mergeConfig(sources: readonly ConfigSource[]): Config {
  const merged: Record<string, unknown> = {};
  for (const { origin, config } of sources) {
    checkOptions(origin, config, RULES);
    for (const [key, value] of defined(config ?? {})) {
      if (key === "backend") for (const choice of [value].flat()) checkChoice(origin, choice);
      merged[key] =
        key in FAMILIES
          ? { ...(merged[key] as object), ...Object.fromEntries(defined(value as object)) }
          : value;
    }
  }
  return merged;
}
