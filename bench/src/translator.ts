// Plays a translation problem on any library that can continue prefixes greedily.
import { readFileSync } from 'node:fs';
import { decodeWeights, type Weights } from '@foreword/core';
import type { Translation } from './protocol.ts';
import type { Run } from './serve.ts';

export interface Encoded {
  /** The next `steps` tokens of each source after the prefix, joined. */
  continue(prefix: readonly number[], steps: number): Promise<number[]>;
  dispose(): void;
}

export function readWeights({ weightsFile }: Translation): Weights {
  return decodeWeights(readFileSync(weightsFile));
}

export async function playTranslation(
  { sources, steps, corrections, settings }: Translation,
  encode: (sources: number[][]) => Encoded | Promise<Encoded>,
): Promise<Run> {
  if (corrections.length === 0) {
    return async () => {
      const encoded = await encode(sources);
      return Float32Array.from(await encoded.continue([], steps).finally(() => encoded.dispose()));
    };
  }
  const encoded = await encode(sources);
  let runs = 0;
  return async () => {
    const typed = corrections.flat();
    // Each run starts with another token, so that nothing typed is found in a cache.
    typed[0] = 1 + (runs++ % (settings.targetVocabulary - 2));
    const suggested: number[] = [];
    let length = 0;
    for (const correction of corrections) {
      length += correction.length;
      suggested.push(...(await encoded.continue(typed.slice(0, length), steps)));
    }
    return Float32Array.from(suggested);
  };
}
