/** A small seeded generator, so that a recording can be made again. */
export class Random {
  #state;

  constructor(seed) {
    this.#state = [...String(seed)].reduce((hash, letter) => Math.imul(hash, 31) + letter.codePointAt(0), 7);
  }

  /** From 0 up to, but not including, 1. */
  next() {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  }

  chance(probability) {
    return this.next() < probability;
  }

  pick(items) {
    return items[Math.floor(this.next() * items.length)];
  }
}
