// Lets a few jobs run at a time. Clients take turns, and each client's jobs go in the order in which they came.

/** A job that shows no progress for this long may be waiting for a plugin's lock, which a paused job holds. */
const STALL_MS = 3000;

export interface Runner {
  readonly client: string;
  readonly signal: AbortSignal;
  /** When it last showed progress, by `performance.now()`. Undefined until its first turn. */
  readonly progressedAt: number | undefined;
}

export class RoundRobin {
  readonly #width: number;
  readonly #running = new Set<Runner>();
  /** For each client, the next to go first, what starts each of its jobs. */
  readonly #waiting = new Map<string, Set<() => void>>();

  /** `width` jobs run at once. */
  constructor(width: number) {
    this.#width = width;
  }

  /** Resolves when it is the job's turn, which lasts until `leave`. */
  async enter(runner: Runner): Promise<void> {
    const { client, signal } = runner;
    signal.throwIfAborted();
    const own = this.#waiting.get(client) ?? new Set();
    this.#waiting.set(client, own);
    await new Promise<void>((resolve, reject) => {
      const stopWaiting = () => {
        clearInterval(watchdog);
        signal.removeEventListener('abort', giveUp);
        own.delete(start);
        if (own.size === 0) this.#waiting.delete(client);
      };
      const giveUp = () => {
        stopWaiting();
        reject(signal.reason);
      };
      const start = () => {
        stopWaiting();
        this.#running.add(runner);
        this.#sendToBack(client);
        resolve();
      };
      const hasBegun = runner.progressedAt !== undefined;
      const watchdog = hasBegun ? setInterval(() => this.#isStalled() && start(), STALL_MS) : undefined;
      signal.addEventListener('abort', giveUp);
      own.add(start);
      this.#fill();
    });
  }

  leave(runner: Runner): void {
    if (!this.#running.delete(runner)) return;
    this.#sendToBack(runner.client);
    this.#fill();
  }

  #sendToBack(client: string): void {
    const own = this.#waiting.get(client);
    if (own && this.#waiting.delete(client)) this.#waiting.set(client, own);
  }

  #fill(): void {
    while (this.#running.size < this.#width && this.#waiting.size > 0) {
      const [own] = this.#waiting.values();
      const [start] = own!;
      start!();
    }
  }

  #isStalled(): boolean {
    const now = performance.now();
    return [...this.#running].every(({ progressedAt = now }) => now - progressedAt > STALL_MS);
  }
}
