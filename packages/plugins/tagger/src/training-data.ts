// Reads the training files as examples, and counts what a tagger should know by name.

import { ForewordError, type TrainContext } from '@foreword/core';
import {
  type AnnotatedSentence,
  type Annotation,
  Counter,
  readAnnotated,
  treebankWords,
  Vocabulary,
} from '@foreword/text';
import { hasFeatures, readAll } from './evaluate.ts';
import { ruleFor } from './lemma-rules.ts';
import { exceptionKey, type Lexicon, OUTPUTS, type Output, recordOf, VOCABULARIES } from './lexicon.ts';
import type { TrainOptions } from './settings.ts';
import { normalForm, spellingOf } from './spelling.ts';
import { tagSetOf, toCoarse } from './tag-sets.ts';

/** With no dev files, one sentence in this many of the last training file is held out. */
const HOLD_OUT_EVERY = 10;

/** An output is undefined where the word has no label for it. */
export interface LabelledWord extends Partial<Record<Output, string>> {
  form: string;
  lemma?: string;
}

export interface Example {
  words: LabelledWord[];
  /** The same sentence as raw text would give it, if that differs: `du` for `de le`, labelled as `de`. */
  written?: LabelledWord[];
  /** See `Noise.conventions`. */
  convention: number;
}

export class TrainingData {
  /** How often each word's key occurs, once `countLexicon` has run. */
  readonly wordCounts = new Counter();
  readonly #context: TrainContext<TrainOptions>;
  readonly #column: string | undefined;
  /** By word and lemma, since finding a rule is slow and words repeat. */
  readonly #rules = new Map<string, string>();
  #isCoarse = false;

  private constructor(context: TrainContext<TrainOptions>, column: string | undefined) {
    this.#context = context;
    this.#column = column;
  }

  /** If any file, or the model to fine-tune, has the 12 coarse tags, UPOS in the others is mapped to them. */
  static async open(context: TrainContext<TrainOptions>, column?: string, known?: Lexicon): Promise<TrainingData> {
    const data = new TrainingData(context, column);
    const tagSets = known ? [tagSetOf(known.tags.keys)] : [];
    for (const corpus of context.train) {
      const tags = new Set<string>();
      for await (const { words } of readAnnotated(corpus, { column })) {
        context.signal.throwIfAborted();
        for (const { tag } of words) if (tag !== undefined) tags.add(tag);
      }
      if (tags.size === 0) throw new ForewordError(`${corpus.name} has no tagged word. Check the file and --column.`);
      tagSets.push(tagSetOf([...tags]));
    }
    data.#isCoarse = tagSets.includes('coarse');
    if (data.#isCoarse && tagSets.includes('upos')) {
      context.log({ event: 'coarse-tags', message: 'UPOS tags are mapped to the 12 coarse tags.' });
    }
    return data;
  }

  async dev(): Promise<AnnotatedSentence[]> {
    const { dev, train, log } = this.#context;
    const sentences: AnnotatedSentence[] = [];
    let number = 0;
    for await (const sentence of readAll(dev.length > 0 ? dev : train.slice(-1), this.#column)) {
      if (dev.length > 0 || ++number % HOLD_OUT_EVERY === 0) sentences.push(sentence);
    }
    if (!sentences.some(({ words }) => words.some(({ tag }) => tag !== undefined))) {
      throw new ForewordError('There is no tagged sentence to validate on. Give some with --dev.');
    }
    if (dev.length === 0) {
      const message = `With no --dev, every tenth sentence of ${train.at(-1)!.name} is held out.`;
      log({ event: 'held-out', sentences: sentences.length, message });
    }
    return sentences;
  }

  async *examples(repeatLast = 1): AsyncGenerator<Example> {
    const { train, dev, options, signal } = this.#context;
    for (const [index, corpus] of train.entries()) {
      const isLast = index === train.length - 1;
      let number = 0;
      for await (const sentence of readAnnotated(corpus, { column: this.#column })) {
        signal.throwIfAborted();
        if (isLast && dev.length === 0 && ++number % HOLD_OUT_EVERY === 0) continue;
        const words = this.#label(sentence.words);
        const example = {
          words,
          written: this.#written(sentence, words),
          convention: Number(options.followLast && !isLast),
        };
        for (let time = 0; time < (isLast ? repeatLast : 1); time++) yield example;
      }
    }
  }

  /** The keys of `known` keep their ids, and the limits apply to what is added. */
  async countLexicon(known?: Lexicon): Promise<Lexicon> {
    const { options } = this.#context;
    const counts = recordOf(VOCABULARIES, () => new Counter());
    const [forms, lemmas] = [new Counter(), new Counter()];
    for await (const { words, written = words } of this.examples()) {
      for (const word of new Set([...words, ...written])) {
        forms.add(word.form);
        for (const output of OUTPUTS) if (word[output] !== undefined) counts[output].add(word[output]);
        if (word.lemma !== undefined && word.tags !== undefined) {
          lemmas.add(JSON.stringify([exceptionKey(normalForm(word.form), word.tags), word.lemma, word.lemmaRules]));
        }
      }
    }
    for (const [form, count] of forms) {
      const { word, characters, affixes } = spellingOf(form);
      this.wordCounts.add(word, count);
      for (const character of characters) counts.characters.add(character, count);
      // By distinct words: an affix is there for the words that are not known by name.
      for (const affix of affixes) counts.affixes.add(affix);
    }

    const limits: Partial<Record<string, number>> = {
      words: options.words,
      affixes: options.affixes,
      lemmaRules: options.lemmaRules,
      featureSets: options.featureSets,
    };
    const vocabularies = recordOf(VOCABULARIES, (name) => {
      const old = known?.[name] ?? new Vocabulary([]);
      const unseen = [...(name === 'words' ? this.wordCounts : counts[name])].filter(([key]) => old.id(key) === 0);
      const minCount = name === 'characters' || name === 'affixes' ? 2 : 1;
      const added = Vocabulary.fromCounts(unseen, { minCount }).keys.slice(0, limits[name]);
      return new Vocabulary([...old.keys, ...added]);
    });
    const exceptions = exceptionsAmong(lemmas, vocabularies.lemmaRules).slice(0, options.lemmaExceptions);
    return { ...vocabularies, exceptions: new Map([...(known?.exceptions ?? []), ...exceptions]) };
  }

  #label(words: Annotation[]): LabelledWord[] {
    const { morphology } = this.#context.options;
    const withFeatures = morphology && hasFeatures(words);
    return words.map(({ form, tag, secondTag, lemma, features }) => ({
      form,
      tags: tag !== undefined && this.#isCoarse ? toCoarse(tag) : tag,
      secondTags: secondTag,
      featureSets: withFeatures ? features : undefined,
      ...(morphology && lemma !== undefined && this.#lemmaLabels(normalForm(form), normalForm(lemma))),
    }));
  }

  #lemmaLabels(word: string, lemma: string): Pick<LabelledWord, 'lemma' | 'lemmaRules'> {
    const key = `${word}\t${lemma}`;
    const rule = this.#rules.get(key) ?? ruleFor(word, lemma);
    this.#rules.set(key, rule);
    return { lemma, lemmaRules: rule };
  }

  #written({ contractions }: AnnotatedSentence, words: LabelledWord[]): LabelledWord[] | undefined {
    const whole = contractions.filter(({ form }) => treebankWords(form, this.#context.language).length === 1);
    if (whole.length === 0) return undefined;
    const written = [...words];
    for (const { form, first, count } of whole.toReversed()) {
      const { lemma } = words[first]!;
      const lemmaLabels = lemma !== undefined && this.#lemmaLabels(normalForm(form), lemma);
      written.splice(first, count, { ...words[first], form, ...lemmaLabels });
    }
    return written;
  }
}

/** The words, commonest first, whose usual lemma needs a rule that is too rare to be learnt. */
function exceptionsAmong(lemmas: Counter, rules: Vocabulary): [key: string, lemma: string][] {
  const seen = new Set<string>();
  const exceptions: [string, string][] = [];
  for (const entry of Vocabulary.fromCounts(lemmas).keys) {
    const [key, lemma, rule] = JSON.parse(entry) as [string, string, string];
    if (!seen.has(key) && rules.id(rule) === Vocabulary.UNKNOWN) exceptions.push([key, lemma]);
    seen.add(key);
  }
  return exceptions;
}
