// Every page that runs a graph loads this. The libraries that can weigh their entries would add a tenth to its size.

interface Bounds<V> {
  readonly max: number;
  /** A bound on the sum of `sizeCalculation` over the entries. A value that passes it alone is not kept. */
  readonly maxSize?: number;
  sizeCalculation?(value: V): number;
  /** Called for each value that leaves, whether it is evicted, replaced, deleted or cleared. */
  dispose?(value: V): void;
}

/** A map that evicts its least recently used entries. `get` and `set` count as use, and `has` does not. */
export class LRUCache<K, V extends object> {
  /** In order of use, the latest last. */
  readonly #entries = new Map<K, { readonly value: V; readonly size: number }>();
  #totalSize = 0;

  constructor(private readonly bounds: Bounds<V>) {}

  has(key: K): boolean {
    return this.#entries.has(key);
  }

  get(key: K): V | undefined {
    const entry = this.#entries.get(key);
    if (!entry) return undefined;
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    return entry.value;
  }

  set(key: K, value: V): void {
    if (this.get(key) === value) return;
    this.delete(key);
    const { max, maxSize = Infinity } = this.bounds;
    const size = this.bounds.sizeCalculation?.(value) ?? 0;
    if (size > maxSize) return;
    for (const oldest of this.#entries.keys()) {
      if (this.#entries.size < max && this.#totalSize + size <= maxSize) break;
      this.delete(oldest);
    }
    this.#entries.set(key, { value, size });
    this.#totalSize += size;
  }

  delete(key: K): void {
    const entry = this.#entries.get(key);
    if (!entry) return;
    this.#entries.delete(key);
    this.#totalSize -= entry.size;
    this.bounds.dispose?.(entry.value);
  }

  clear(): void {
    for (const key of this.#entries.keys()) this.delete(key);
  }
}
