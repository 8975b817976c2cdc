/** A page cannot ask for the size of its heap, so this is a guess at a modest one. */
export const heapBytes = (): number => 2 ** 31;
