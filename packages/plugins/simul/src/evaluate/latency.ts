// The lag of one translated sentence, as SimulEval 1.1.4 defines it for text.

export interface Timing {
  /** For each word of the translation, the source words heard when it was committed. Not empty. */
  delays: readonly number[];
  sourceLength: number;
  referenceLength: number;
}

const mean = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** How far behind an ideal interpreter who says `targetLength` words evenly, until the source ends. */
function lagging({ delays, sourceLength }: Timing, targetLength: number): number {
  const count = delays.findIndex((delay) => delay >= sourceLength) + 1 || delays.length;
  return mean(delays.slice(0, count).map((delay, at) => delay - (at * sourceLength) / targetLength));
}

/** Every word takes time to say, so a burst of them delays those that follow. */
function differentiableLagging({ delays, sourceLength }: Timing): number {
  let lag = Number.NEGATIVE_INFINITY;
  return mean(
    delays.map((delay, at) => {
      lag = Math.max(lag, delay - (at * sourceLength) / delays.length);
      return lag;
    }),
  );
}

const LATENCIES = {
  al: (timing: Timing) => lagging(timing, timing.referenceLength),
  laal: (timing: Timing) => lagging(timing, Math.max(timing.referenceLength, timing.delays.length)),
  dal: differentiableLagging,
  ap: ({ delays, sourceLength, referenceLength }: Timing) =>
    (mean(delays) * delays.length) / (sourceLength * referenceLength),
};

export type Latencies = Record<keyof typeof LATENCIES, number>;

/** The means over sentences. Those with no translation have no lag, and are left out. */
export function meanLatencies(timings: readonly Timing[]): Latencies {
  const timed = timings.filter(({ delays }) => delays.length > 0);
  return Object.fromEntries(
    Object.entries(LATENCIES).map(([name, of]) => [name, timed.length > 0 ? mean(timed.map(of)) : 0]),
  ) as Latencies;
}
