// Seeded random choices, so that a failure can be replayed.

export class Random {
  #state;

  constructor(seed) {
    this.#state = Math.imul(seed, 0x9e3779b1) | 1;
  }

  /** An integer from 0 up to, but not including, `limit`. */
  below(limit) {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) % limit;
  }

  flag() {
    return this.below(2) === 1;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }
}
