// Scores a changing sentence with the left-to-right network, running the GRU only over tokens that are new.

import { attentionCarryShape, embed, type Tensor } from '@foreword/core';
import type { VerbNetwork } from './network.ts';
import type { Scored } from './scoring.ts';

/** The network's state after the first `length` tokens. */
interface Snapshot {
  length: number;
  /** [1, hidden] for each layer. */
  layers: Tensor[];
  pool: Tensor | undefined;
  scored: Promise<Scored>;
}

/** How many updates back a revision may reach before the sentence has to be read again from its start. */
const MAX_SNAPSHOTS = 16;

function free(snapshots: readonly Snapshot[]): void {
  for (const { layers, pool } of snapshots) for (const tensor of [...layers, pool]) tensor?.dispose();
}

export class IncrementalScorer {
  readonly #network: VerbNetwork;
  #ids: readonly number[] = [];
  /** Of prefixes of `#ids`, shortest first. */
  readonly #snapshots: Snapshot[] = [];

  constructor(network: VerbNetwork) {
    this.#network = network;
  }

  /** Records all its GPU work before it returns, so that calls may overlap. `ids` cannot be empty. */
  score(ids: readonly number[]): Promise<Scored> {
    let shared = 0;
    while (shared < ids.length && ids[shared] === this.#ids[shared]) shared++;
    free(this.#snapshots.splice(this.#snapshots.findLastIndex(({ length }) => length <= shared) + 1));
    this.#ids = ids;
    const base = this.#snapshots.at(-1);
    if (base?.length === ids.length) return base.scored;
    const snapshot = this.#network.parameters.gpu.scope(() => this.#advance(base, ids));
    this.#snapshots.push(snapshot);
    free(this.#snapshots.splice(0, this.#snapshots.length - MAX_SNAPSHOTS));
    return snapshot.scored;
  }

  dispose(): void {
    free(this.#snapshots.splice(0));
  }

  #advance(base: Snapshot | undefined, allIds: readonly number[]): Snapshot {
    const network = this.#network;
    const encoding = network.read([allIds], { initial: base?.layers }, base?.length);
    const { packing } = encoding;
    const lastRow = (tensor: Tensor) => (packing.rows === 1 ? tensor : embed(tensor, packing.lastRows()));
    const pool =
      encoding.scores && network.parameters.gpu.empty(attentionCarryShape(1, network.width, network.shape.views));
    const features = lastRow(network.everyPrefix(encoding, { initial: base?.pool, final: pool }));
    const layers = encoding.layers.map(lastRow);
    const reads = [network.logProbabilities(features).read(), encoding.scores?.read()] as const;
    const scored = Promise.all([...reads, base?.scored]).then(([logProbabilities, scores = [], before]) => {
      const attentionScores = new Float32Array(allIds.length * network.shape.views);
      attentionScores.set(before?.attentionScores ?? []);
      attentionScores.set(scores, attentionScores.length - scores.length);
      return { logProbabilities, attentionScores };
    });
    return { length: allIds.length, layers: layers.map((state) => state.keep()), pool: pool?.keep(), scored };
  }
}
