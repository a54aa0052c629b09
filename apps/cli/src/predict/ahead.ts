// An ordered map that works ahead of its reader by a bounded number of items.

/**
 * A result is yielded as soon as it and those before it are ready, even while the source waits for more, as a live
 * pipe does. A failure of either is thrown in its turn.
 */
export async function* mapAhead<In, Out>(
  source: AsyncIterator<In>,
  ahead: number,
  work: (item: In) => Promise<Out>,
): AsyncGenerator<Out> {
  let isOver = false;
  // An async generator answers overlapping calls of `next` in order.
  const start = () => {
    const started = source
      .next()
      .then(async (next) => (next.done || isOver ? undefined : { out: await work(next.value) }));
    started.catch(() => {});
    return started;
  };
  const pending = Array.from({ length: ahead }, start);
  try {
    for (let next = await pending.shift(); next; next = await pending.shift()) {
      pending.push(start());
      yield next.out;
    }
  } finally {
    isOver = true;
  }
}
