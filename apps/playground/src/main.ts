import { sizeOf } from "@opfuse/core/internal";
import { type Input, Query, type Remedy } from "@opfuse/query/internal";
import type { Executor } from "opfuse";
import { isUnsupported, openBackends, withoutAdvice } from "./backends.js";
import { Data } from "./data.js";
import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { inFloat32, subjectOf } from "./inputs.js";
import { listInputs, listOps } from "./names.js";
import { notice, type Offer, warningNotice } from "./notices.js";
import { showPlan } from "./plan.js";
import { showResults } from "./results.js";
import { showTimings } from "./timings.js";

/** Past this, timing waits for the button, because the reference would take seconds. */
const MAX_ELEMENTS_TIMED_UNASKED = 250_000;

let current = new AbortController();
/** Whether the result on the page is that of the data and the formula as they now are. */
let isAnswered = false;

// The listeners come first, so that a file that is chosen while the backends open is not missed.
const opening = openBackends();
const data = new Data(() => {
  clearOutput();
  void update();
});
const editor = new Editor(() => void update());
const insert = editor.insert.bind(editor);

function setBusy(doing: string | undefined): void {
  byId("busy").hidden = doing === undefined;
  byId("doing").textContent = doing ?? "";
  byId("answer").ariaBusy = String(doing !== undefined && !isAnswered);
}

/** After an error in the formula the last good output stays, dimmed, so that the page does not jump under typing. */
function showError(error?: HTMLElement): void {
  byId("error").replaceChildren(...(error ? [error] : []));
  document.body.classList.toggle("stale", error !== undefined);
}

function clearOutput(): void {
  showResults([]);
  showError();
  for (const id of ["warnings", "plan", "graph", "kernels", "timings"]) byId(id).replaceChildren();
}

function apply(remedy: Remedy): void {
  if (remedy.kind === "read") data.reread(remedy.inputs, remedy.options);
  else editor.change(remedy.kind === "by" ? { recipe: "", formula: remedy.formula } : { skipNaN: true });
}

function queryOf(inputs: ReadonlyMap<string, Input>, float32: boolean): Query {
  const { skipNaN } = editor.settings;
  return new Query(editor.formulaFor(subjectOf(inputs)), float32 ? inFloat32(inputs) : inputs, { skipNaN });
}

/** The cast is offered only once it is known to help. */
function castOffers(error: unknown, executor: Executor, inputs: ReadonlyMap<string, Input>): Offer[] {
  if (!isUnsupported(error) || editor.settings.float32) return [];
  try {
    executor.explain(queryOf(inputs, true).graph);
  } catch {
    return [];
  }
  const take = (): void => editor.change({ float32: true });
  return [{ label: "Cast the data to float32", when: "to run it here, with about 7 digits", take }];
}

async function answer(signal: AbortSignal, alwaysTime: boolean): Promise<void> {
  const report = (doing: string): unknown => signal.aborted || setBusy(doing);
  report("Opening the backends");
  const backends = await opening;
  signal.throwIfAborted();
  const inputs = await data.inputs(signal, (doing) => current.signal.aborted || setBusy(doing));
  listInputs(inputs ?? new Map(), insert);
  if (!inputs)
    return byId("warnings").replaceChildren(
      notice("warning", "There is no result until every file is read."),
    );

  const { backend, float32 } = editor.settings;
  const executor = backends.get(backend) as Executor;
  try {
    const query = queryOf(inputs, float32);
    const explanation = executor.explain(query.graph);
    report(`Running on ${backend}`);
    const evaluated = await executor.evaluate(query.graph, { signal });
    signal.throwIfAborted();

    const { results, warnings } = query.answer(evaluated);
    clearOutput();
    byId("warnings").append(...[...query.warnings, ...warnings].map((each) => warningNotice(each, apply)));
    showResults(results);
    showPlan(explanation, query);
    isAnswered = true;
    report("Timing every backend");
    if (alwaysTime || explanation.kernels.every(({ shape }) => sizeOf(shape) <= MAX_ELEMENTS_TIMED_UNASKED))
      await showTimings(byId("timings"), backends, query.graph, signal, (error, other) =>
        castOffers(error, other, inputs),
      );
  } catch (error) {
    signal.throwIfAborted();
    const offers = castOffers(error, executor, inputs);
    const advice = isUnsupported(error) && offers.length === 0 ? " Choose another backend." : "";
    showError(notice("error", withoutAdvice(error) + advice, offers));
  }
}

async function update({ alwaysTime = false } = {}): Promise<void> {
  current.abort();
  current = new AbortController();
  const { signal } = current;
  isAnswered = false;
  try {
    await answer(signal, alwaysTime);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    if (!signal.aborted) setBusy(undefined);
  }
}

byId("time").addEventListener("click", () => update({ alwaysTime: true }));
byId("cancel").addEventListener("click", () => {
  current.abort();
  data.cancel();
  setBusy(undefined);
  if (isAnswered) return;
  clearOutput();
  byId("warnings").append(
    notice("warning", "It was cancelled.", [{ label: "Run again", when: "", take: update }]),
  );
});

listOps(insert);
void opening.then((backends) =>
  editor.offerBackends([...backends].flatMap(([name, each]) => (typeof each === "string" ? [] : name))),
);
await update();
