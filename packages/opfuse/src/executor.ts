import { type BackendFactory, OpfuseError } from "@opfuse/core";
import { isFactory, show } from "@opfuse/core/internal";
import { type Evaluated, type Executor, createExecutor as openExecutor, type Tree } from "@opfuse/executor";
import { ambientSources, importPackage } from "#environment";
import { FAMILIES, type Family, type FamilyOptions, factoryNamed } from "./backends.js";
import {
  type BackendChoice,
  type BackendPackage,
  type Config,
  type ConfigSource,
  mergeConfig,
} from "./config.js";

/** The import waits for `open`, so that a list moves on past a package that is not installed. */
function packageFactory({ package: name, options }: BackendPackage): BackendFactory {
  return {
    name,
    async open() {
      const { default: make } = await importPackage(name);
      const factory: unknown = typeof make === "function" ? make(options) : undefined;
      if (isFactory(factory)) return factory.open();
      throw new OpfuseError(
        "CONFIG",
        `${show(name)} is no backend. Its default export must be a factory, like cpu().`,
      );
    },
  };
}

async function factoryFor(choice: BackendChoice, config: Config): Promise<BackendFactory> {
  if (typeof choice === "string") return factoryNamed(choice, config);
  return isFactory(choice) ? choice : packageFactory(choice);
}

/** Making a family's factory checks its section, which should not wait for the day that family is chosen. */
async function checkSections({ origin, config }: ConfigSource): Promise<void> {
  const sections: FamilyOptions = config ?? {};
  try {
    for (const family of Object.keys(FAMILIES) as Family[])
      if (sections[family]) await factoryNamed(family, sections);
  } catch (cause) {
    throw cause instanceof OpfuseError
      ? new OpfuseError(cause.code, `${origin}: ${cause.message}`, { cause })
      : cause;
  }
}

/** Opens an executor. `config` wins over `OPFUSE_BACKEND`, which wins over `opfuse.config.json`. */
export async function createExecutor(config?: Config): Promise<Executor> {
  const sources = [...(await ambientSources()), { origin: "createExecutor", config }];
  const merged = mergeConfig(sources);
  for (const source of sources) await checkSections(source);

  const { backend = "cpu", fallback, fuse } = merged;
  return openExecutor({
    backend: await Promise.all([backend].flat().map((choice) => factoryFor(choice, merged))),
    fallback: fallback === true ? await factoryNamed("cpu", merged) : fallback,
    fuse,
  });
}

let defaultExecutor: Promise<Executor> | undefined;

/** Evaluates on a default executor, which is opened on first use. */
export async function evaluate<const T>(tree: T & Tree<T>): Promise<Evaluated<T, false>> {
  defaultExecutor ??= createExecutor().catch((error: unknown) => {
    defaultExecutor = undefined;
    throw error;
  });
  return (await defaultExecutor).evaluate<T>(tree);
}
