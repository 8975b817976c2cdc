/** The names in a comma-separated flag, if it was given. */
export function namesIn<Name extends string>(
  flag: string,
  given: string | undefined,
  valid: readonly Name[],
): Name[] | undefined {
  const names = given?.split(",") as Name[] | undefined;
  const unknown = names?.find((name) => !valid.includes(name));
  if (unknown === undefined) return names;
  throw new Error(`--${flag}: ${JSON.stringify(unknown)} is unknown. Use ${valid.join(", ")}.`);
}
