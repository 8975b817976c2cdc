// The formula and its settings, as controls.
import { byId, copyFrom, html } from "./dom.js";
import { RECIPES, type Subject } from "./recipes.js";
import { Drafts, linkedSettings, type Settings, saveSettings, storedSettings } from "./settings.js";

const TYPING_PAUSE_MS = 250;
const SWITCHES = ["skipNaN", "float32"] as const;
const DRAFT_PREFIX = "draft:";
const DRAFT_LABEL_LENGTH = 40;

export class Editor {
  settings = storedSettings();
  readonly #text = byId<HTMLTextAreaElement>("formula");
  readonly #recipe = byId<HTMLSelectElement>("recipe");
  readonly #backend = byId<HTMLSelectElement>("backend");
  readonly #drafts = new Drafts();
  #typing: number | undefined;

  constructor(private readonly onChange: () => void) {
    this.#replace(linkedSettings() ?? this.settings);

    this.#text.addEventListener("input", () => {
      this.settings = { ...this.settings, recipe: "", formula: this.#text.value };
      this.#recipe.value = "";
      clearTimeout(this.#typing);
      this.#typing = window.setTimeout(() => this.change({}), TYPING_PAUSE_MS);
    });
    this.#text.addEventListener("blur", () => saveSettings(this.settings));
    addEventListener("pagehide", () => saveSettings(this.settings));
    this.#recipe.addEventListener("change", () => {
      const { value } = this.#recipe;
      this.change(
        value.startsWith(DRAFT_PREFIX)
          ? { recipe: "", formula: value.slice(DRAFT_PREFIX.length) }
          : { recipe: value },
      );
    });
    this.#backend.addEventListener("change", () => this.change({ backend: this.#backend.value }));
    for (const key of SWITCHES)
      byId(key).addEventListener("change", () => this.change({ [key]: byId<HTMLInputElement>(key).checked }));
    addEventListener("hashchange", () => this.change(linkedSettings() ?? {}));
    byId("share").addEventListener("click", () => copyFrom(byId("share"), location.href));
  }

  offerBackends(names: readonly string[]): void {
    this.#backend.append(...names.map((name) => new Option(name)));
    this.#replace(this.settings);
  }

  change(changes: Partial<Settings>): void {
    clearTimeout(this.#typing);
    this.#replace({ ...this.settings, ...changes });
    this.onChange();
  }

  /** The formula, with a recipe written out for this data. */
  formulaFor(subject: Subject): string {
    const recipe = RECIPES.get(this.settings.recipe);
    if (recipe) this.settings.formula = this.#text.value = recipe(subject);
    return this.settings.formula;
  }

  /** Puts text in place of the selection, and the cursor `back` characters before its end. */
  insert(text: string, back = 0): void {
    const { selectionStart, selectionEnd } = this.#text;
    this.#text.setRangeText(text, selectionStart, selectionEnd);
    this.#text.focus();
    this.#text.setSelectionRange(selectionStart + text.length - back, selectionStart + text.length - back);
    this.#text.dispatchEvent(new Event("input"));
  }

  #replace(next: Settings): void {
    const isTyped =
      !RECIPES.has(next.recipe) && (next.formula !== "" || document.activeElement === this.#text);
    const recipe = isTyped ? "" : RECIPES.has(next.recipe) ? next.recipe : [...RECIPES.keys()][0];
    // The first backend stands in for one that a link names and this browser lacks.
    const backends = [...this.#backend.options].map(({ value }) => value);
    const backend = backends.includes(next.backend) ? next.backend : (backends[0] ?? next.backend);
    if (recipe || next.formula !== this.settings.formula) this.#drafts.keep(this.settings);
    this.settings = { ...next, recipe, backend };
    saveSettings(this.settings);

    const drafts = this.#drafts.list.map(
      (draft) => new Option(draft.slice(0, DRAFT_LABEL_LENGTH), DRAFT_PREFIX + draft),
    );
    this.#recipe.replaceChildren(
      html("option", { value: "", hidden: "" }, "Your own"),
      ...[...RECIPES.keys()].map((name) => new Option(name)),
      ...(drafts.length > 0 ? [html("optgroup", { label: "What you typed" }, ...drafts)] : []),
    );
    this.#recipe.value = recipe;
    this.#backend.value = backend;
    if (this.#text.value !== next.formula) this.#text.value = next.formula;
    for (const key of SWITCHES) byId<HTMLInputElement>(key).checked = next[key];
  }
}
