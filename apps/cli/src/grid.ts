// Text in aligned columns.

/** Text from a file must not move the cursor, or pass for a line of ours. */
export const printable = (text: string): string =>
  text.replace(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** The first `labels` columns are set to the left, and the others to the right. */
export function grid(rows: readonly (readonly string[])[], labels: number): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const padded = (text: string, column: number): string =>
    `  ${column < labels ? text.padEnd(widths[column]) : text.padStart(widths[column])}`;
  return rows.map((row) => row.map(padded).join(""));
}
