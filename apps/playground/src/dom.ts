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
