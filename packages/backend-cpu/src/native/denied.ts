/** Whether Deno, or Node under its permission model, has forbidden something. That is not the same as its absence. */
export function isDenied(error: unknown): boolean {
  const { name, code } = error as NodeJS.ErrnoException;
  return name === "NotCapable" || code === "ERR_ACCESS_DENIED" || code === "ERR_DLOPEN_DISABLED";
}
