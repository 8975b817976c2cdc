import { noise } from "../noise.js";

/** Choices that depend on nothing but the seed. */
export class Dice {
  #rolls = 0;

  constructor(private readonly seed: number) {}

  fraction(): number {
    return noise(this.#rolls++, this.seed);
  }

  below(limit: number): number {
    return Math.floor(this.fraction() * limit);
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const rest = [...items];
    return items.map(() => rest.splice(this.below(rest.length), 1)[0]);
  }
}
