// What survives a reload. The address holds the settings, so it is also the link to share. No file's data is in either.
import type { BackendName } from "opfuse";
import { BACKENDS } from "./backends.js";
import { RECIPES } from "./recipes.js";

export interface Settings {
  /** A recipe's name, which is written out for whatever data is open. It is empty for a formula that was typed. */
  recipe: string;
  formula: string;
  /** The column that recipes are grouped by, in a table whose series it names. */
  by: string;
  backend: BackendName;
  skipNaN: boolean;
  float32: boolean;
}

const [SETTINGS_KEY, DRAFTS_KEY] = ["opfuse.settings", "opfuse.drafts"];
const MAX_DRAFTS = 10;

/** A browser that blocks storage throws, and the page then remembers only through its address. */
function storing<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function decode(text: string): Settings {
  const fields = new URLSearchParams(text);
  const [recipe, formula, by, backend] = ["recipe", "formula", "by", "backend"].map(
    (key) => fields.get(key) ?? "",
  );
  const [firstRecipe] = RECIPES.keys();
  return {
    recipe: RECIPES.has(recipe) ? recipe : formula === "" ? firstRecipe : "",
    formula,
    by,
    backend: BACKENDS.find((name) => name === backend) ?? BACKENDS[0],
    skipNaN: fields.has("skipNaN"),
    float32: fields.has("float32"),
  };
}

export const storedSettings = (): Settings =>
  decode(storing((storage) => storage.getItem(SETTINGS_KEY)) ?? "");

export const linkedSettings = (): Settings | undefined =>
  location.hash ? decode(location.hash.slice(1)) : undefined;

export function saveSettings({ formula, ...rest }: Settings): void {
  const fields = Object.entries(rest.recipe ? rest : { formula, ...rest }).filter(([, value]) => value);
  const text = String(new URLSearchParams(fields.map(([key, value]) => [key, String(value)])));
  storing((storage) => storage.setItem(SETTINGS_KEY, text));
  history.replaceState(null, "", `#${text}`);
}

/** The formulas that were typed and then replaced, the latest first. */
export class Drafts {
  list = new URLSearchParams(storing((storage) => storage.getItem(DRAFTS_KEY)) ?? "").getAll("formula");

  keep({ recipe, formula }: Settings): void {
    if (recipe || formula.trim() === "") return;
    this.list = [...new Set([formula, ...this.list])].slice(0, MAX_DRAFTS);
    const text = String(new URLSearchParams(this.list.map((draft) => ["formula", draft])));
    storing((storage) => storage.setItem(DRAFTS_KEY, text));
  }
}
