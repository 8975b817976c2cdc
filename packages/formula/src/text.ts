// A formula's text: parsing it within limits, and pointing into it.
import { type ErrorCode, OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";
import { type Expression, parseExpressionAt, type Token } from "acorn";
import { FUNCTIONS } from "./advice.js";

// The parser recurses, so these keep it well within the stack.
const MAX_CHARACTERS = 10_000;
const MAX_TOKENS = 2000;
export const MAX_NESTING = 64;

const NESTING: Readonly<Record<string, number>> = {
  "(": 1,
  "[": 1,
  "{": 1,
  "${": 1,
  ")": -1,
  "]": -1,
  "}": -1,
};
const CONTEXT_CHARACTERS = 50;

/** An error that gives the column of `offset`, then shows the line with a caret under it. */
export function errorAt(
  text: string,
  offset: number,
  message: string,
  code: ErrorCode = "FORMAT",
): OpfuseError {
  const linesBefore = text.slice(0, offset).split("\n");
  const before = linesBefore[linesBefore.length - 1];
  const after = text.slice(offset).split("\n")[0];
  const place = `${text.includes("\n") ? `line ${linesBefore.length}, ` : ""}column ${before.length + 1}`;
  const lead = before.slice(-CONTEXT_CHARACTERS);
  const excerpt = (lead + after.slice(0, CONTEXT_CHARACTERS)).replace(/\p{Cc}/gu, " ");
  return new OpfuseError(code, `formula, ${place}: ${message}\n  ${excerpt}\n  ${" ".repeat(lead.length)}^`);
}

/** What to write, if parsing stopped at `offset` on something that Python allows. */
function adviceAt(text: string, offset: number): string | undefined {
  const [before, rest] = [text.slice(0, offset).trimEnd(), text.slice(offset)];
  // After an operand, ** is refused only if a sign came before that operand.
  if (rest.startsWith("**") && /[\p{ID_Continue}$.)\]]$/u.test(before))
    return "a sign before a power is ambiguous. Write -(x ** 2), or (-x) ** 2.";
  if (/^(and|or)\b/.test(rest) || /\bnot$/.test(before)) return "write and, or and not as &&, || and !.";
  if (/^if\b/.test(rest)) return "write a choice as x > 0 ? x : 0.";
  // JavaScript keeps this word for itself.
  return /^var\s*\(/.test(rest) ? `no op is named "var". Write ${FUNCTIONS.get("var")}.` : undefined;
}

/** Parses a JavaScript expression. Nothing is run. */
export function parse(text: string): Expression {
  const pastLimit = (offset: number, limit: string): OpfuseError =>
    errorAt(text, offset, `past the limit of ${limit}. Build the graph in parts.`, "LIMIT");
  if (text.length > MAX_CHARACTERS) throw pastLimit(MAX_CHARACTERS, `${MAX_CHARACTERS} characters`);

  let [tokens, nesting] = [0, 0];
  const onToken = ({ type, start }: Token): void => {
    nesting += NESTING[type.label] ?? 0;
    if (nesting > MAX_NESTING) throw pastLimit(start, `${MAX_NESTING} nested brackets`);
    if (++tokens > MAX_TOKENS) throw pastLimit(start, `${MAX_TOKENS} tokens`);
  };
  // Python's x // 2 must not quietly become x.
  const onComment = (_block: boolean, _text: string, start: number): never => {
    throw errorAt(
      text,
      start,
      "formulas have no comments. Divide with a single /, or with floorDivide(x, y).",
    );
  };

  let root: Expression;
  try {
    root = parseExpressionAt(text, 0, {
      ecmaVersion: 2022,
      sourceType: "module",
      preserveParens: true,
      onToken,
      onComment,
    });
  } catch (error) {
    if (error instanceof OpfuseError) throw error;
    const { pos = 0 } = error as { pos?: number };
    const advice = adviceAt(text, pos);
    if (advice) throw errorAt(text, pos, advice);
    const problem =
      pos < text.length ? messageOf(error).replace(/ \(\d+:\d+\)$/, "") : "The formula ends too soon";
    throw errorAt(text, pos, `${problem}. Check the brackets, commas and operators.`);
  }
  const rest = text.slice(root.end).trimStart();
  if (rest === "") return root;
  const end = text.length - rest.length;
  throw errorAt(
    text,
    end,
    adviceAt(text, end) ?? "the formula should end here. Check for a missing operator or an extra bracket.",
  );
}
