// The names through which a formula reads its inputs.
import type { AnyNode } from "acorn";
import { NAMED_VALUES } from "./build.js";
import { parse } from "./text.js";

function operandsOf(node: AnyNode): readonly (AnyNode | null)[] {
  switch (node.type) {
    case "ParenthesizedExpression":
      return [node.expression];
    case "UnaryExpression":
      return [node.argument];
    case "BinaryExpression":
    case "LogicalExpression":
      return [node.left, node.right];
    case "ConditionalExpression":
      return [node.test, node.consequent, node.alternate];
    case "CallExpression":
      return node.arguments;
    case "MemberExpression":
      return [node.object];
    case "ArrayExpression":
      return node.elements;
    case "ObjectExpression":
      return node.properties;
    case "Property":
      return [node.value];
    default:
      return [];
  }
}

const nodesIn = (node: AnyNode | null | undefined): AnyNode[] =>
  node ? [node, ...operandsOf(node).flatMap(nodesIn)] : [];

const leavesOf = (node: AnyNode | null): AnyNode[] =>
  node && /^(Parenthesized|Array|Object|Property)/.test(node.type)
    ? operandsOf(node).flatMap(leavesOf)
    : node
      ? [node]
      : [];

const namesOf = (nodes: readonly AnyNode[]): Set<string> =>
  new Set(nodes.flatMap((node) => (node.type === "Identifier" ? node.name : [])));

export interface Names {
  /** As values, which leaves out the names of ops, options and results. */
  readonly used: ReadonlySet<string>;
  /** Those among them that `grad` is taken for. */
  readonly differentiated: ReadonlySet<string>;
  /** Those that are results as they stand. */
  readonly returned: ReadonlySet<string>;
}

export function namesIn(text: string): Names {
  const root = parse(text);
  const nodes = nodesIn(root);
  const trees = nodes.flatMap((node) =>
    node.type === "CallExpression" && namesOf([node.callee]).has("grad") ? nodesIn(node.arguments[1]) : [],
  );
  return { used: namesOf(nodes), differentiated: namesOf(trees), returned: namesOf(leavesOf(root)) };
}

/** False for a constant such as `NaN`, and for a word that JavaScript keeps, such as `return`. */
export function canNameInput(word: string): boolean {
  try {
    return !NAMED_VALUES.has(word) && parse(word).type === "Identifier";
  } catch {
    return false;
  }
}
