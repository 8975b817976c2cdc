import fc from "fast-check";

/** `text` after a few edits, each of which cuts, overwrites or inserts. `words` are what the parser cares about. */
export function mutationsOf(text, words) {
  const anyCharacter = fc.nat(255).map((code) => String.fromCharCode(code));
  const edit = fc.record({
    at: fc.noBias(fc.nat(text.length)),
    word: fc.oneof(fc.constantFrom("", ...words), anyCharacter),
    // Overwriting keeps every offset in a binary file valid, so it is the usual edit.
    cut: fc.oneof(fc.constant(undefined), fc.nat(4)),
  });
  const apply = (soFar, { at, word, cut = word.length }) => soFar.slice(0, at) + word + soFar.slice(at + cut);
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => edits.reduce(apply, text));
}
