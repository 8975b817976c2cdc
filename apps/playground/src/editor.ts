// The formula and its settings, as controls.
import { BACKENDS } from "./backends.js";
import { byId, copyFrom, html } from "./dom.js";
import { RECIPES } from "./recipes.js";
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
    this.#backend.append(...BACKENDS.map((name) => new Option(name)));
    this.#replace(linkedSettings() ?? this.settings);

    this.#text.addEventListener("input", () => {
      this.settings = { ...this.settings, recipe: "", by: "", formula: this.#text.value };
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
    this.#backend.addEventListener("change", () =>
      this.change({ backend: BACKENDS[this.#backend.selectedIndex] }),
    );
    for (const key of SWITCHES)
      byId(key).addEventListener("change", () => this.change({ [key]: byId<HTMLInputElement>(key).checked }));
    addEventListener("hashchange", () => this.change(linkedSettings() ?? {}));
    byId("share").addEventListener("click", () => copyFrom(byId("share"), location.href));
  }

  change(changes: Partial<Settings>): void {
    clearTimeout(this.#typing);
    this.#replace({ ...this.settings, ...changes });
    this.onChange();
  }

  /** Shows what the recipe comes to for the data that is open. */
  writeOut(formula: string): void {
    this.settings.formula = this.#text.value = formula;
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
    const { recipe, backend } = next;
    if (recipe || next.formula !== this.settings.formula) this.#drafts.keep(this.settings);
    this.settings = { ...next };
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
