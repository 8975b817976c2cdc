// Preloaded with --import, it replaces some text of one module as that is loaded. $FAULT is [file, text, replacement].
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

if (isMainThread) register(import.meta.url);

export async function load(url, context, nextLoad) {
  const [file, text, replacement] = JSON.parse(process.env.FAULT);
  const loaded = await nextLoad(url, context);
  return url.endsWith(file)
    ? { ...loaded, source: String(loaded.source).replace(text, replacement) }
    : loaded;
}
