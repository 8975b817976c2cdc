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

/** The flags' values as they were typed. */
export type Flags = Readonly<Record<string, string | undefined>>;

export function countIn(flag: string, given: string | undefined): number | undefined {
  if (given === undefined) return undefined;
  if (/^[1-9]\d*$/.test(given)) return Number(given);
  throw new Error(`--${flag}: got ${JSON.stringify(given)}. Give a whole number above 0.`);
}

/** The numbers in a flag such as `3,7-9`, if it was given. */
export function numbersIn(flag: string, given: string | undefined): number[] | undefined {
  return given?.split(",").flatMap((range) => {
    const [, first, last = first] = (range.match(/^([1-9]\d*)(?:-(\d+))?$/) ?? []).map(
      (it) => it && Number(it),
    ) as number[];
    if (first <= last) return Array.from({ length: last - first + 1 }, (_, step) => first + step);
    throw new Error(
      `--${flag}: got ${JSON.stringify(range)}. Give numbers above 0 or rising ranges, as in 3,7-9.`,
    );
  });
}
