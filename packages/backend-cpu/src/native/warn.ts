const warned = new Set<string>();

/** For a loss of speed that the user can mend, and would not think to look for. `node --no-warnings` silences it. */
export function warnOnce(code: string, message: string): void {
  if (!warned.has(code)) process.emitWarning(message, { code });
  warned.add(code);
}
