// The open files: choosing, dropping and reading them, and their cards.
import type { FileOptions } from "@opfuse/io/internal";
import type { Input } from "@opfuse/query/internal";
import { card } from "./cards.js";
import { byId } from "./dom.js";
import { OpenFile } from "./files.js";
import { type NamedFile, nameFiles } from "./inputs.js";
import { sampleInputs } from "./samples.js";

export class Data {
  #files: readonly OpenFile[] = [];
  #shown: readonly NamedFile[] = [];
  readonly #samples = sampleInputs();

  constructor(private readonly onChange: () => void) {
    const open = (chosen: Iterable<File>, kept: readonly OpenFile[] = []): void =>
      this.#replace([...kept, ...[...chosen].map((file) => new OpenFile(file))]);
    for (const id of ["files", "more-files"]) {
      const picker = byId<HTMLInputElement>(id);
      picker.addEventListener("change", () => {
        if (picker.files?.length) open(picker.files, id === "files" ? [] : this.#files);
        // Or choosing the same file again would not count as a change.
        picker.value = "";
      });
    }
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      open(event.dataTransfer.files);
    });
  }

  /** Nothing, if a file is refused. Its card then says why. */
  async inputs(
    signal: AbortSignal,
    report: (doing: string) => void,
  ): Promise<Map<string, Input> | undefined> {
    const read = [];
    for (const source of this.#files) {
      const doing = `Reading ${source.file.name}`;
      report(doing);
      read.push({
        source,
        contents: await source.contents((part) => report(`${doing}: ${Math.floor(100 * part)}%`)),
      });
      signal.throwIfAborted();
    }
    const named = nameFiles(read);
    this.#show(named);
    if (named.some(({ contents }) => contents.kind === "refused")) return undefined;
    return named.length === 0 ? this.#samples : new Map(named.flatMap(({ inputs }) => [...inputs]));
  }

  /** Reads the files behind these inputs again, with more options. */
  reread(names: readonly string[], more: FileOptions): void {
    const chosen = this.#shown
      .filter(({ inputs }) => names.some((name) => inputs.has(name)))
      .map(({ source }) => source);
    this.#replace(
      this.#files.map((each) =>
        chosen.includes(each) ? new OpenFile(each.file, { ...each.options, ...more }) : each,
      ),
    );
  }

  cancel(): void {
    for (const file of this.#files) file.cancel();
  }

  #replace(files: readonly OpenFile[]): void {
    for (const file of this.#files) if (!files.includes(file)) file.cancel();
    this.#files = files;
    if (this.#shown.some(({ source }) => !files.some(({ file }) => file === source.file))) this.#show([]);
    document.body.classList.toggle("has-files", files.length > 0);
    this.onChange();
  }

  #show(named: readonly NamedFile[]): void {
    const before = this.#shown;
    if (named.length === before.length && named.every(({ source }, at) => source === before[at].source))
      return;
    this.#shown = named;
    const cards = named.map((each, at) =>
      card(each, {
        reread: (options) => this.#replace(this.#files.with(at, new OpenFile(each.source.file, options))),
        remove: () => this.#replace(this.#files.toSpliced(at, 1)),
      }),
    );
    const old = [...byId("cards").children];
    const focused = document.activeElement as HTMLElement | null;
    const places = old.map((each) => ({
      left: each.querySelector(".grid")?.scrollLeft,
      hadFocus: each.contains(focused),
    }));
    byId("cards").replaceChildren(...cards);
    // Ticking a column makes a new card, which should not move under the user's hand.
    for (const [at, { left, hadFocus }] of places.entries()) {
      cards[at]?.querySelector(".grid")?.scrollTo({ left });
      const twin = `[data-focus="${CSS.escape(focused?.dataset.focus ?? "")}"]`;
      if (hadFocus) cards[at]?.querySelector<HTMLElement>(twin)?.focus({ preventScroll: true });
    }
  }
}
