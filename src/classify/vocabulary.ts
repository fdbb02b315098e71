/** Numbers feature hashes 0, 1, 2… in order of arrival. Open addressing on typed arrays beats a `Map` here. */
export class Vocabulary {
  size = 0;
  /** Pairs of a hash and its number plus one, so that zero marks a free slot. */
  #slots = new Int32Array(2 * 4096);

  /** The number of `hash`, or -1 if it was never added. */
  find(hash: number): number {
    return (this.#slots[this.#slotOf(hash) + 1] as number) - 1;
  }

  add(hash: number): number {
    const slot = this.#slotOf(hash);
    const known = this.#slots[slot + 1] as number;
    if (known !== 0) return known - 1;
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = ++this.size;
    if (this.size * 4 > this.#slots.length) this.#grow();
    return this.size - 1;
  }

  #slotOf(hash: number): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = (hash ^ (hash >>> 15)) & mask;
    while (slots[slot + 1] !== 0 && slots[slot] !== hash) slot = (slot + 2) & mask;
    return slot;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(old.length * 2);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      const to = this.#slotOf(old[from] as number);
      this.#slots[to] = old[from] as number;
      this.#slots[to + 1] = old[from + 1] as number;
    }
  }
}
