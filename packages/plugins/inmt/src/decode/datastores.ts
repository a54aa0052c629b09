// The decoder's states over remembered translations. They are made when a similar sentence comes, and kept a while.

import type { InferenceTransformer, Neighbour } from '@foreword/core';
import { LRUCache } from 'lru-cache';
import type { Scoring } from './scoring.ts';
import { type Source, states, type Task, Workspace } from './workspace.ts';

/** A remembered pair in subwords. `target` is without the end. */
export interface Example {
  source: Source;
  target: readonly number[];
}

const KEPT_BYTES = 64 * 2 ** 20;

const keyOf = ({ source, target }: Example) => `${source};${target}`;

export class Datastores {
  readonly #network: InferenceTransformer;
  readonly #scoring: Scoring;
  readonly #endId: number;
  readonly #kept = new LRUCache<string, Neighbour[]>({
    maxSize: KEPT_BYTES,
    sizeCalculation: (neighbours) => neighbours.length * neighbours[0]!.state.byteLength,
  });

  constructor(network: InferenceTransformer, scoring: Scoring, endId: number) {
    this.#network = network;
    this.#scoring = scoring;
    this.#endId = endId;
  }

  /** One datastore for each sentence's examples. */
  async of(sentences: readonly (readonly Example[])[], signal?: AbortSignal): Promise<Neighbour[][]> {
    const examples = new Map(sentences.flat().map((example) => [keyOf(example), example]));
    const found = new Map([...examples.keys()].map((key) => [key, this.#kept.get(key)]));
    const unseen = [...examples].filter(([key]) => !found.get(key));
    const workspace = new Workspace(this.#network, []);
    try {
      const jobs = unseen.map(([, example]) => ({ size: example.source.length, task: this.#neighbours(example) }));
      for (const [i, neighbours] of (await workspace.runInBatches(jobs, signal)).entries()) {
        found.set(unseen[i]![0], neighbours);
        this.#kept.set(unseen[i]![0], neighbours);
      }
    } finally {
      workspace.dispose();
    }
    return sentences.map((own) => own.flatMap((example) => found.get(keyOf(example))!));
  }

  *#neighbours({ source, target }: Example): Task<Neighbour[]> {
    const scorer = this.#scoring.scorerFor(source);
    const ids = scorer.interleaved ? yield* scorer.interleaved(target) : target;
    return (yield* states(source, ids)).map((state, i) => ({ state, token: ids[i] ?? this.#endId }));
  }
}
