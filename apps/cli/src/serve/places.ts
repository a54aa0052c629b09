// A limit on what waits or is open, which no single client or request can use up for the others.

const SHARES = 8;

export class Places {
  readonly #limit: number;
  readonly #share: number;
  readonly #held = new Map<string, number>();
  #taken = 0;

  constructor(limit: number) {
    this.#limit = limit;
    this.#share = Math.ceil(limit / SHARES);
  }

  hasRoom(client: string, wanted = 1): boolean {
    const count = Math.min(wanted, this.#share);
    // A large request must leave room for small ones, which may come from other users at the same address.
    if (this.#taken + 2 * count - 1 <= this.#limit) return true;
    return (this.#held.get(client) ?? 0) + count <= this.#share && this.#taken + count <= 2 * this.#limit;
  }

  /** Gives the function that frees the places. One request takes at most a share, as it gets no more turns for its size. */
  take(client: string, wanted = 1): () => void {
    const count = Math.min(wanted, this.#share);
    this.#add(client, count);
    return () => this.#add(client, -count);
  }

  #add(client: string, count: number): void {
    const held = (this.#held.get(client) ?? 0) + count;
    if (held > 0) this.#held.set(client, held);
    else this.#held.delete(client);
    this.#taken += count;
  }
}
