import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { endJob, nextTurn, startJob, turnIfDue } from "../src/turn.js";

const TURN_MS = 2;
let now = 0;
beforeEach(async () => {
  vi.spyOn(performance, "now").mockImplementation(() => now);
  await nextTurn();
});
afterEach(() => vi.restoreAllMocks());

/** Works for a share of the allowed time, after a long rest. */
function work(share) {
  now += 1000;
  startJob();
  now += share * TURN_MS;
  return endJob();
}

test("work adds up to a turn, and the gaps in it do not", async () => {
  expect([work(0.4), work(0.4)]).toEqual([undefined, undefined]);
  let hasTurned = false;
  setImmediate(() => (hasTurned = true));
  await work(0.4);
  expect(hasTurned).toBe(true);
  expect(work(0.9)).toBeUndefined();
});

test("a turn that a backend takes by itself counts too", async () => {
  work(0.9);
  now += 10 * TURN_MS;
  await nextTurn();
  now += 0.9 * TURN_MS;
  expect(turnIfDue()).toBeUndefined();
});

test("a job that starts beside another does not hide the other's work", async () => {
  startJob();
  now += 1.1 * TURN_MS;
  startJob();
  const turns = [endJob(), endJob()];
  expect(turns[0]).toBeInstanceOf(Promise);
  await Promise.all(turns);
});
