// Strings only ever become text nodes, so no name from a file or a formula can turn into markup.

type Child = Node | string;
type Attributes = Readonly<Record<string, string | number>>;

export const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

function filled<T extends Element>(element: T, attributes: Attributes, children: readonly Child[]): T {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export const html = (tag: string, attributes: Attributes, ...children: Child[]): HTMLElement =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag: string, attributes: Attributes, ...children: Child[]): SVGElement =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function button(
  label: string,
  onClick: (self: HTMLElement) => unknown,
  attributes: Attributes = {},
): HTMLElement {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", () => onClick(element));
  return element;
}

const REPORT_MS = 2000;

/** Copies text, and says on the button that was pressed how that went. */
export async function copyFrom(pressed: HTMLElement, text: string | Promise<string>): Promise<void> {
  pressed.dataset.label ??= pressed.textContent;
  try {
    await navigator.clipboard.writeText(await text);
    pressed.textContent = "Copied";
  } catch {
    pressed.textContent = "The browser refused";
  }
  setTimeout(() => pressed.replaceChildren(pressed.dataset.label ?? ""), REPORT_MS);
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
