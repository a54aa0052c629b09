// Runs a trained parser: from text to phrases, and from utterances to their structures and the words to come.

import { type Gpu, InputError, softmax } from '@foreword/core';
import type { JapaneseTokenizer } from '@foreword/text';
import { decode, dependentsToCome } from './decode.ts';
import type { Lexicon } from './lexicon.ts';
import { type Network, NPD, USED } from './network/network.ts';
import { MAX_CHUNKS, MAX_SENTENCE_LENGTH } from './settings.ts';
import { findChunks } from './text/chunker.ts';
import { type Phrase, phraseOf, type Utterance } from './text/phrases.ts';
import { WordReader } from './text/words.ts';
import { type Shortlist, shortlist } from './words/shortlist.ts';

export interface Parse {
  /** A later chunk, -1, or `phrases.length + i` for `anticipated[i]`. */
  heads: number[];
  /** Nearest first. */
  anticipated: Shortlist[];
}

/** Limits of one batch, in chunks and in the sum of their squares, which is about the number of pairs. */
const BATCH = { chunks: 1024, pairs: 40_000 };
/** How far the word head's choice between a word and [NPD] counts in decoding, beside the arcs. */
const SLOT_WEIGHT = 0.5;

function* batchesOf(utterances: readonly Utterance[]): Generator<Utterance[]> {
  let [batch, chunks, pairs]: [Utterance[], number, number] = [[], 0, 0];
  for (const utterance of utterances) {
    batch.push(utterance);
    chunks += utterance.phrases.length;
    pairs += utterance.phrases.length ** 2;
    if (chunks < BATCH.chunks && pairs < BATCH.pairs) continue;
    yield batch;
    [batch, chunks, pairs] = [[], 0, 0];
  }
  if (batch.length > 0) yield batch;
}

function runsOf(values: Float32Array, lengths: readonly number[]): Float32Array[] {
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return values.subarray(end - length, end);
  });
}

const rowsOf = (values: Float32Array, rows: number) => runsOf(values, new Array(rows).fill(values.length / rows));

export class Parser {
  readonly reader: WordReader;
  readonly lexicon: Lexicon;
  readonly network: Network;
  readonly #gpu: Gpu;

  constructor(gpu: Gpu, network: Network, lexicon: Lexicon, tokenize: JapaneseTokenizer) {
    this.#gpu = gpu;
    this.network = network;
    this.lexicon = lexicon;
    this.reader = new WordReader(tokenize, lexicon.cuts);
  }

  /** The chunks of one sentence, or of its beginning. */
  chunk(sentence: string): Phrase[] {
    if (sentence.length > MAX_SENTENCE_LENGTH) {
      throw new InputError(`A sentence has ${sentence.length} characters, and the limit is ${MAX_SENTENCE_LENGTH}.`);
    }
    return findChunks(this.lexicon.chunker, this.reader.read(sentence)).map(phraseOf);
  }

  /** Why the utterance cannot be parsed, if it cannot. */
  refusal(utterance: Utterance): string | undefined {
    const { length } = utterance.phrases;
    if (length > MAX_CHUNKS) return `A sentence has ${length} chunks, and the limit is ${MAX_CHUNKS}.`;
    return this.network.encoder.fits(utterance)
      ? undefined
      : 'A sentence has more tokens than this BERT has positions.';
  }

  /** Takes utterances of at least one phrase. */
  async parse(utterances: readonly Utterance[], signal?: AbortSignal): Promise<Parse[]> {
    for (const utterance of utterances) {
      const refusal = this.refusal(utterance);
      if (refusal) throw new InputError(refusal);
    }
    const parses: Parse[] = [];
    for (const batch of batchesOf(utterances)) {
      signal?.throwIfAborted();
      parses.push(...(await this.#parseBatch(batch)));
    }
    signal?.throwIfAborted();
    return parses;
  }

  async #parseBatch(utterances: readonly Utterance[]): Promise<Parse[]> {
    const [arcs = [], uses = [], states = []] = await this.#gpu.scope(() => {
      const { arcs, counts, slots } = this.network.score(utterances);
      // Every structure has one choice of each chunk, so the logits rank them as their log-probabilities would.
      const choices = arcs.read().then((logits) => runsOf(logits, counts));
      const bySlot = slots ? [slots.use, slots.states] : [];
      return Promise.all([choices, ...bySlot.map(async (tensor) => rowsOf(await tensor.read(), tensor.rows))]);
    });
    const wanted: Float32Array[] = [];
    const structures = utterances.map(({ phrases: { length }, complete }) => {
      if (complete) return decode({ arcs: arcs.splice(0, length) });
      const slots = uses.splice(0, length).map((logits) => SLOT_WEIGHT * (logits[USED]! - logits[NPD]!));
      const heads = decode({ arcs: arcs.splice(0, length), slots });
      const own = states.splice(0, length);
      for (const chunk of dependentsToCome(heads).flat()) wanted.push(own[chunk]!);
      return heads;
    });
    const probabilities = await this.#wordProbabilities(wanted);
    const { headWords, associations } = this.lexicon;
    return structures.map((heads, index) => ({
      heads,
      anticipated: dependentsToCome(heads).map((dependents) => {
        const { phrases } = utterances[index]!;
        const own = probabilities.splice(0, dependents.length);
        return shortlist({ phrases, dependents, probabilities: own }, headWords, associations);
      }),
    }));
  }

  async #wordProbabilities(states: readonly Float32Array[]): Promise<Float32Array[]> {
    const width = states[0]?.length;
    if (width === undefined) return [];
    const joined = new Float32Array(states.length * width);
    for (const [row, state] of states.entries()) joined.set(state, row * width);
    const gpu = this.#gpu;
    const values = await gpu.scope(() =>
      softmax(this.network.words(gpu.upload(joined, [states.length, width]))).read(),
    );
    return rowsOf(values, states.length);
  }
}
