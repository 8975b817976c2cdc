import { expect } from "vitest";
import { OpfuseError } from "../src/index.ts";

function check(error, code, fragments) {
  expect(error).toBeInstanceOf(OpfuseError);
  expect(error.code, error.message).toBe(code);
  for (const fragment of fragments) expect(error.message).toContain(fragment);
}

/** `action` throws at once, with a message that holds each of the fragments. */
export function expectThrows(action, code, ...fragments) {
  let error: unknown;
  try {
    action();
  } catch (thrown) {
    error = thrown;
  }
  check(error, code, fragments);
}

export async function expectRejects(promise, code, ...fragments) {
  check(
    await promise.then(
      () => undefined,
      (error) => error,
    ),
    code,
    fragments,
  );
}

export const detach = (array) => structuredClone(array.buffer, { transfer: [array.buffer] });
