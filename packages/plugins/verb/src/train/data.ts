// Reads the corpora of a training run: counts them for a lexicon, then numbers their tokens and verbs.

import { type Corpus, ForewordError, Random, type TrainContext } from '@foreword/core';
import { Counter, type Token, Vocabulary } from '@foreword/text';
import { loadClauseFinder, readExamples, type VerbExample } from '../examples/read.ts';
import { isParticle } from '../german/particles.ts';
import { encodeTokens, type Specification } from '../model/open.ts';
import { featuresOf } from '../model/regression.ts';
import { isNetwork, type TrainOptions } from '../settings.ts';
import { lengthsSeen } from '../shares.ts';
import { chooseTokens, Lexicon } from '../text/lexicon.ts';
import { Ngrams } from '../text/ngrams.ts';
import type { SynonymSets } from '../text/synonyms.ts';
import { isPunctuation, type Tokenizer } from '../text/tokens.ts';
import { type EncodedSentence, paperPrefixes } from './losses.ts';
import type { LabelledPreverb } from './stopping.ts';

interface Sentence extends VerbExample {
  /** The tokens before the verb, and the others. */
  preverb: Token[];
  rest: Token[];
}

/** All that a trainer works from. */
export interface Job {
  specification: Specification;
  data: TrainingData;
  /** Five prefixes a sentence. */
  dev: EncodedSentence[];
  synonymSets: SynonymSets | undefined;
}

type Split = 'train' | 'dev';

/** With no dev corpus, one training sentence in this many is held out, up to `MAX_HELD_OUT`. */
const HOLD_OUT_EVERY = 20;
const MAX_HELD_OUT = 2000;
const SENTENCES_PER_REPORT = 1000;
/** N-grams are counted in at most this many sentences, evenly spaced. */
const NGRAM_SAMPLE = 2 ** 18;

/** The most frequent, and after them all particles. So the first N are the same with particles and without. */
function chooseVerbs(counts: Counter, { verbs: most, particles }: TrainOptions): Vocabulary {
  const ranked = Vocabulary.fromCounts(counts).keys;
  const isApart = (verb: string) => particles && isParticle(verb);
  const chosen = [...ranked.filter((verb) => !isApart(verb)).slice(0, most), ...ranked.filter(isApart)];
  return Vocabulary.fromCounts(chosen.map((verb, rank) => [verb, chosen.length - rank]));
}

export class TrainingData {
  readonly #context: TrainContext<TrainOptions>;
  readonly #tokenize: Tokenizer;

  constructor(context: TrainContext<TrainOptions>, tokenize: Tokenizer) {
    this.#context = context;
    this.#tokenize = tokenize;
  }

  async countLexicon(): Promise<Lexicon> {
    const { options, log } = this.#context;
    // Which sentences count may depend on the verbs, which then take a pass of their own.
    let counts = await this.#count(() => !options.knownVerbsOnly);
    if (counts.verbs.size === 0) throw new ForewordError('No sentence of the training data ends in a verb.');
    const verbs = chooseVerbs(counts.verbs, options);
    if (options.knownVerbsOnly) counts = await this.#count((verb = '') => verbs.id(verb) !== Vocabulary.UNKNOWN);
    const plain = new Lexicon(chooseTokens(counts.keys, options), verbs, options);
    const sample = counts.sample.map((keys) => plain.encode(keys.map((key) => ({ key }))));
    const ngrams = Ngrams.count(sample, options.ngrams);
    const lexicon = ngrams.size > 0 ? new Lexicon(plain.tokens, verbs, options, ngrams) : plain;
    const { used, leftOut } = counts;
    const message =
      `Training on ${used} sentences and ${lexicon.verbs.length} verbs. Left out ${leftOut} ` +
      `with nothing before the verb or more than ${options.maxTokens} tokens.`;
    log({ event: 'corpus', used, leftOut, ...lexicon.sizes, message });
    return lexicon;
  }

  /** Whole sentences, for a network that is trained at every token. */
  async *sentences(split: Split, specification: Specification): AsyncGenerator<EncodedSentence> {
    const { language, options } = this.#context;
    const { lexicon } = specification;
    // Japanese has so many earlier verbs that they would lead a single head astray.
    const suits = options.twoHeads || (options.encoder === 'gru' && language === 'de');
    const findClauses =
      split === 'train' && suits && options.clauseWeight > 0 ? await loadClauseFinder(language, options) : undefined;
    for await (const { text, verb, verbStart, preverb, rest } of this.#wanted(split, lexicon)) {
      const ids = new Uint32Array(lexicon.encode(preverb.concat(rest)));
      const sentence: EncodedSentence = { ids, preverbLength: preverb.length, label: lexicon.classOf(verb) };
      for (const clause of findClauses?.(text, verbStart) ?? []) {
        const [length, label] = [
          preverb.findIndex(({ start }) => start === clause.start),
          lexicon.classOf(clause.verb),
        ];
        if (length < 1 || (options.knownVerbsOnly && label === lexicon.other)) continue;
        sentence.clauses = (sentence.clauses ?? new Map()).set(length, label);
      }
      yield sentence;
    }
  }

  /** The paper's five prefixes of each sentence, one after another. */
  async *prefixes(split: Split, specification: Specification): AsyncGenerator<EncodedSentence> {
    if (isNetwork(specification.settings.encoder)) {
      for await (const sentence of this.sentences(split, specification)) yield* paperPrefixes(sentence);
      return;
    }
    for await (const { verb, preverb } of this.#wanted(split, specification.lexicon)) {
      for (const length of lengthsSeen(preverb.length)) {
        const ids = new Uint32Array(encodeTokens(specification, preverb.slice(0, length)));
        yield { ids, preverbLength: length, label: specification.lexicon.classOf(verb) };
      }
    }
  }

  /** Whatever their verbs, even with `knownVerbsOnly`, since a model in use cannot choose its sentences. */
  async *devPreverbs(lexicon: Lexicon): AsyncGenerator<LabelledPreverb> {
    for await (const { preverb, verb } of this.#split('dev')) yield { preverb, label: lexicon.classOf(verb) };
  }

  async #count(isUsed: (verb: string | undefined) => boolean) {
    const { options } = this.#context;
    const counts = { keys: new Counter(), verbs: new Counter(), sample: [] as string[][], used: 0, leftOut: 0 };
    let stride = 1;
    for await (const sentence of this.#split('train', () => counts.leftOut++)) {
      const { verb } = sentence;
      if (verb !== undefined) counts.verbs.add(verb);
      if (!isUsed(verb)) continue;
      if (counts.used++ % SENTENCES_PER_REPORT === 0)
        this.#context.progress({ stage: 'Counting words', done: counts.used });
      const keys = [...this.#keysOf(sentence)];
      for (const key of keys) counts.keys.add(key);
      if (options.ngrams === 0 || !isNetwork(options.encoder) || counts.used % stride !== 0) continue;
      if (counts.sample.push(keys) < NGRAM_SAMPLE) continue;
      counts.sample = counts.sample.filter((_, index) => index % 2 === 1);
      stride *= 2;
    }
    return counts;
  }

  #keysOf({ preverb, rest }: Sentence): Iterable<string> {
    const { options, language } = this.#context;
    if (isNetwork(options.encoder)) return preverb.concat(rest).map(({ key }) => key);
    if (options.encoder === 'majority') return [];
    return new Set(lengthsSeen(preverb.length).flatMap((length) => featuresOf(preverb.slice(0, length), language)));
  }

  async *#wanted(split: Split, lexicon: Lexicon): AsyncGenerator<Sentence> {
    const { knownVerbsOnly } = this.#context.options;
    for await (const sentence of this.#split(split)) {
      if (!knownVerbsOnly || lexicon.classOf(sentence.verb) < lexicon.other) yield sentence;
    }
  }

  async *#split(split: Split, onLeftOut?: () => void): AsyncGenerator<Sentence> {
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
    const { language, signal, options, seed } = this.#context;
    const random = new Random(seed);
    for await (const example of readExamples(corpora, {
      language,
      signal,
      label: options.label,
      particles: options.particles,
    })) {
      const { text, verbStart } = example;
      const unpunctuated = random.float() < options.unpunctuated;
      const read = (part: string) => this.#tokenize(part).filter((token) => !(unpunctuated && isPunctuation(token)));
      // Tokenised apart, as in use: a word tokeniser that saw the verb could give it away.
      const [preverb, rest] = [read(text.slice(0, verbStart)), read(text.slice(verbStart))];
      if (preverb.length === 0 || preverb.length + rest.length > options.maxTokens) onLeftOut?.();
      else yield { ...example, preverb, rest };
    }
  }
}
