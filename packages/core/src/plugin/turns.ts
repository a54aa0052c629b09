// How overlapping calls share what they must: a stream's state, or a server's device.

/** How a host that serves others too, such as the server, lets one call share the device with them. */
export interface Turns {
  /** See `inPieces`. */
  inPieces<Item, Done>(
    items: readonly Item[],
    charactersOf: (item: Item) => number,
    work: (piece: readonly Item[]) => Promise<Done[]>,
  ): Promise<Done[]>;
  /** Waits while more urgent calls run. Await it between the steps of a piece that takes many, as a search does. */
  giveWay(): Promise<void>;
}

/** The turns travel with the signal, so they reach whatever can be aborted, other models included. */
export interface CallSignal extends AbortSignal {
  readonly turns?: Turns;
}

/**
 * What `work` gives for each item, in order. The host may hand it the items a few at a time, in any order, and run
 * other calls in between. So an item's result must not depend on the others.
 */
export function inPieces<Item, Done>(
  signal: CallSignal | undefined,
  items: readonly Item[],
  charactersOf: (item: Item) => number,
  work: (piece: readonly Item[]) => Promise<Done[]>,
): Promise<Done[]> {
  return signal?.turns ? signal.turns.inPieces(items, charactersOf, work) : work(items);
}

/** Gives a function that starts each piece of work once the one before has ended, well or badly. */
export function takingTurns(): <T>(work: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}

/** Resolves in a later turn of the event loop. A timer would be held back for 1 to 4 ms, and for a second in a hidden tab. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}
