// Reads the corpora of a training run: counts them for a lexicon, then numbers their tokens and verbs.

import { type Corpus, ForewordError, type TrainContext } from '@foreword/core';
import { type Token, Vocabulary } from '@foreword/text';
import { readExamples } from './examples.ts';
import { Lexicon } from './lexicon.ts';
import type { EncodedSentence } from './losses.ts';
import type { TrainOptions } from './settings.ts';
import type { Tokenizer } from './tokens.ts';

interface Sentence {
  tokens: Token[];
  preverbLength: number;
  verb: string | undefined;
}

/** With no dev corpus, one training sentence in this many is held out, up to `MAX_HELD_OUT`. */
const HOLD_OUT_EVERY = 20;
const MAX_HELD_OUT = 2000;
const SENTENCES_PER_REPORT = 1000;

function increment(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

export class TrainingData {
  readonly #context: TrainContext<TrainOptions>;
  readonly #tokenize: Tokenizer;

  constructor(context: TrainContext<TrainOptions>, tokenize: Tokenizer) {
    this.#context = context;
    this.#tokenize = tokenize;
  }

  async countLexicon(): Promise<Lexicon> {
    const { options, progress, log } = this.#context;
    const [tokenCounts, verbCounts] = [new Map<string, number>(), new Map<string, number>()];
    const tally = { used: 0, leftOut: 0 };
    for await (const { tokens, verb } of this.#split('train', () => tally.leftOut++)) {
      if (tally.used++ % SENTENCES_PER_REPORT === 0) progress({ stage: 'Counting words', done: tally.used });
      for (const { key } of tokens) increment(tokenCounts, key);
      if (verb !== undefined) increment(verbCounts, verb);
    }
    if (verbCounts.size === 0) throw new ForewordError('No sentence of the training data ends in a verb.');
    const lexicon = new Lexicon(
      Vocabulary.fromCounts(tokenCounts, { maxSize: options.vocabularySize, minCount: options.minCount }),
      Vocabulary.fromCounts(verbCounts, { maxSize: options.verbs + 1 }),
    );
    const message =
      `Training on ${tally.used} sentences and ${lexicon.verbs.length} verbs. Left out ${tally.leftOut} ` +
      `with nothing before the verb or more than ${options.maxTokens} tokens.`;
    log({ event: 'corpus', ...tally, ...lexicon.sizes, message });
    return lexicon;
  }

  async *encoded(split: 'train' | 'dev', lexicon: Lexicon): AsyncGenerator<EncodedSentence> {
    for await (const { tokens, preverbLength, verb } of this.#split(split)) {
      yield { ids: new Uint32Array(lexicon.tokens.encode(tokens)), preverbLength, label: lexicon.classOf(verb) };
    }
  }

  async *#split(split: 'train' | 'dev', onLeftOut?: () => void): AsyncGenerator<Sentence> {
    const { train, dev } = this.#context;
    if (dev.length > 0) return yield* this.#usable(split === 'dev' ? dev : train, onLeftOut);
    let index = 0;
    for await (const sentence of this.#usable(train, onLeftOut)) {
      const pastHeldOut = index >= HOLD_OUT_EVERY * MAX_HELD_OUT;
      if (pastHeldOut && split === 'dev') return;
      const heldOut = !pastHeldOut && index % HOLD_OUT_EVERY === 1;
      if (heldOut === (split === 'dev')) yield sentence;
      index++;
    }
  }

  async *#usable(corpora: Corpus[], onLeftOut?: () => void): AsyncGenerator<Sentence> {
    const { language, signal, options } = this.#context;
    for await (const { text, verb, verbStart } of readExamples(corpora, { language, signal })) {
      // Tokenised apart, as in use: a word tokeniser that saw the verb could give it away.
      const preverb = this.#tokenize(text.slice(0, verbStart));
      const tokens = preverb.concat(this.#tokenize(text.slice(verbStart)));
      if (preverb.length === 0 || tokens.length > options.maxTokens) onLeftOut?.();
      else yield { tokens, preverbLength: preverb.length, verb };
    }
  }
}
