// A push's options come after its function's own arguments, which may end in an object too.
import { checkOptions, isPlainObject } from "@opfuse/core/internal";
import { EVALUATE_OPTIONS, type EvaluateOptions } from "../types.js";
import { tensorsIn } from "./transducer.js";

type Traced = (...args: unknown[]) => unknown;

const holdsSettings = (last: unknown): last is Record<string, unknown> =>
  isPlainObject(last) && tensorsIn([last]).length === 0;

export const isOptions = (last: unknown): last is EvaluateOptions =>
  holdsSettings(last) && Object.keys(last).every((key) => key in EVALUATE_OPTIONS);

/** A last object that `fn` neither declares nor looks at can only be options with a mistyped key. */
export const refusingStrayOptions =
  (fn: Traced): Traced =>
  (...args) => {
    const last = args.at(-1);
    if (args.length <= fn.length || !holdsSettings(last)) return fn(...args);
    let isRead = false;
    const noting =
      <Args extends unknown[], Result>(trap: (...given: Args) => Result) =>
      (...given: Args): Result => {
        isRead = true;
        return trap(...given);
      };
    const watched = new Proxy(last, {
      get: noting(Reflect.get),
      has: noting(Reflect.has),
      ownKeys: noting(Reflect.ownKeys),
    });
    const results = fn(...args.with(-1, watched));
    if (!isRead) checkOptions("push", last, EVALUATE_OPTIONS);
    return results;
  };
