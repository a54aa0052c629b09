// Keeps the language models and the tuple table on the GPU, and scores batches of expansions there.

import { type Gpu, ModelError, type Tensor } from '@foreword/core';
import { PLACE } from '../features.ts';
import { buildAutomaton } from '../lm/automaton.ts';
import type { LanguageModel } from '../lm/stored.ts';
import type { TupleTable } from '../tuples/table.ts';
import { expand } from './kernel.ts';

export { RESULT_WORDS } from './kernel.ts';

export interface LanguageModels<Model = LanguageModel> {
  tuples: Model;
  target: Model;
  pos?: Model | undefined;
}

export interface States {
  tupleState: number;
  wordState: number;
  tagState: number;
}

/** Words of 32 bits, some of which are floats. */
class Words {
  length = 0;
  integers = new Uint32Array(1024);
  floats = new Float32Array(this.integers.buffer);

  /** Makes room for `count` more, and gives the place of the first. */
  extend(count: number): number {
    this.length += count;
    if (this.length > this.integers.length) {
      const larger = new Uint32Array(2 * this.length);
      larger.set(this.integers);
      this.integers = larger;
      this.floats = new Float32Array(larger.buffer);
    }
    return this.length - count;
  }
}

/** Expansions that wait to be scored. */
export class Batch {
  readonly hypotheses = new Words();
  readonly expansions = new Words();

  get size(): number {
    return this.expansions.length / 3;
  }

  addHypothesis({ tupleState, wordState, tagState }: States, score: number): void {
    const at = this.hypotheses.extend(4);
    const { integers, floats } = this.hypotheses;
    integers[at] = tupleState;
    integers[at + 1] = wordState;
    integers[at + 2] = tagState;
    floats[at + 3] = score;
  }

  /** Extends the last hypothesis by each of the first `count` entries. */
  addExpansions(entries: readonly number[], scores: readonly number[], count: number, bias: number): void {
    let at = this.expansions.extend(3 * count);
    const { integers, floats } = this.expansions;
    for (let choice = 0; choice < count; choice++, at += 3) {
      integers[at] = this.hypotheses.length / 4 - 1;
      integers[at + 1] = entries[choice]!;
      floats[at + 2] = scores[choice]! + bias;
    }
  }
}

export const symbolIn = (model: LanguageModel | undefined, id: number): number => model?.symbolOf?.[id] ?? id;

function packTable({ tuples, targets, tags }: TupleTable, models: LanguageModels): Uint32Array {
  const wordsStart = 2 * targets.starts.length;
  const packed = new Uint32Array(wordsStart + 2 * targets.ids.length);
  for (let entry = 0; entry < targets.starts.length; entry++) {
    packed[2 * entry] = symbolIn(models.tuples, tuples[entry] ?? 0);
    packed[2 * entry + 1] = wordsStart + 2 * targets.starts[entry]!;
  }
  for (let at = 0; at < targets.ids.length; at++) {
    packed[wordsStart + 2 * at] = symbolIn(models.target, targets.ids[at]!);
    packed[wordsStart + 2 * at + 1] = symbolIn(models.pos, tags[at]!);
  }
  return packed;
}

export class Scorer {
  readonly start: States;
  readonly #gpu: Gpu;
  readonly #resident: Record<'tuples' | 'words' | 'tags' | 'table', Tensor<'u32'>>;
  readonly #hasTags: boolean;

  constructor(gpu: Gpu, table: TupleTable, models: LanguageModels) {
    const [tuples, words] = [buildAutomaton(models.tuples.levels), buildAutomaton(models.target.levels)];
    const tags = models.pos ? buildAutomaton(models.pos.levels) : { words: new Uint32Array(1), start: 0 };
    const packed = packTable(table, models);
    if ([tuples.words, words.words, tags.words, packed].some(({ byteLength }) => byteLength > gpu.maxBindingBytes)) {
      throw new ModelError("The model is too large for this adapter's buffers. Train it with a lower --max-ngrams.");
    }
    const upload = (values: Uint32Array) => gpu.upload(values).keep();
    this.#resident = {
      tuples: upload(tuples.words),
      words: upload(words.words),
      tags: upload(tags.words),
      table: upload(packed),
    };
    this.start = { tupleState: tuples.start, wordState: words.start, tagState: tags.start };
    this.#gpu = gpu;
    this.#hasTags = models.pos !== undefined;
  }

  /** Empties the batch, and gives `RESULT_WORDS` for each of its expansions. */
  score(batch: Batch, weights: Float64Array): Promise<Uint32Array> {
    const gpu = this.#gpu;
    const take = (words: Words) => {
      const tensor = gpu.upload(words.integers.subarray(0, words.length));
      words.length = 0;
      return tensor;
    };
    return gpu.scope(() => {
      const inputs = { ...this.#resident, hypotheses: take(batch.hypotheses), expansions: take(batch.expansions) };
      return expand(inputs, {
        tupleWeight: weights[PLACE.tupleLm]!,
        wordWeight: weights[PLACE.targetLm]!,
        tagWeight: weights[PLACE.posLm]!,
        hasTags: Number(this.#hasTags),
      }).read();
    });
  }

  dispose(): void {
    for (const tensor of Object.values(this.#resident)) tensor.dispose();
  }
}
