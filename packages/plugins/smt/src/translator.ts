// A loaded model: it reads lines into slots, and searches them.

import { type Context, ForewordError, type Gpu, InputError } from '@foreword/core';
import { treebankWords } from '@foreword/text';
import { ChoiceModel } from './context/choice.ts';
import { JumpModel } from './context/jump.ts';
import { addEntryFeatures, type ChoiceSources, Chooser } from './decode/choices.ts';
import { LineGraph } from './decode/graph.ts';
import { Scorer } from './decode/scorer.ts';
import { type Hypothesis, search, type WordGraph } from './decode/search.ts';
import { type Slot, slotsOf } from './decode/source.ts';
import { FEATURES, type Feature, type FeatureScores, PLACE, toVector } from './features.ts';
import { reduced } from './linguistic/reduce.ts';
import { loadLanguageModel } from './lm/stored.ts';
import type { Parts, Settings } from './model.ts';
import type { SearchSettings } from './options.ts';
import { type Analyser, analysed, loadAnalyser } from './text/analyser.ts';
import { type OutputWord, wordOf } from './text/spelling.ts';
import { loadReader, lowerCase, type Reader, type Word, writesSpaces } from './text/words.ts';
import { PatternIndex } from './tuples/patterns.ts';
import { SourceIndex } from './tuples/source-index.ts';
import { COPY_ENTRY, END_ENTRY, type TupleTable } from './tuples/table.ts';
import { sentenceUnits } from './tuples/units.ts';

export const MAX_LINE_WORDS = 2000;
export const MAX_LINE_CHARACTERS = 50_000;
/** Word graphs of about this many hypotheses are held at once. */
const HYPOTHESES_AT_ONCE = 40_000;
/** What an entry gains, during search only, for each of its words that the user has typed. */
const TYPED_WORD_BONUS = 2.5;

export interface Line {
  slots: Slot[];
  prefix?: string | undefined;
}

export class Translator {
  readonly settings: Settings;
  readonly table: TupleTable;
  /** Those that the model has weights for. */
  readonly features: Feature[];
  readonly spaced: boolean;
  readonly languages: Parts['languages'];
  readonly #choiceSources: ChoiceSources;
  readonly #jumps: JumpModel | undefined;
  readonly #scorer: Scorer;
  readonly #patterns: PatternIndex;
  readonly #read: Reader;
  readonly #analyser: Analyser | undefined;
  readonly #targetWords: Word[];
  #chooser!: Chooser;

  static async open(
    context: Pick<Context, 'gpu' | 'loadDependency'>,
    parts: Parts,
    given: Partial<SearchSettings> = {},
  ) {
    const overrides = Object.entries(given).filter(([, value]) => value !== undefined);
    const settings: Settings = { ...parts.settings, ...Object.fromEntries(overrides) };
    if (settings.search === 'patterns' && !parts.tables.patterns) {
      throw new ForewordError('This model has no reordering patterns. Train it with --search patterns.');
    }
    const read = await loadReader(parts.languages[0], settings.tokenised);
    const needsTags =
      settings.search === 'patterns' || settings.verbClasses !== 'none' || settings.reduceSource.length > 0;
    const analyser = needsTags ? await loadAnalyser(context, parts.languages[0]) : undefined;
    try {
      return new Translator(context.gpu, { ...parts, settings }, read, analyser);
    } catch (error) {
      analyser?.dispose();
      throw error;
    }
  }

  private constructor(gpu: Gpu, { languages, settings, tables }: Parts, read: Reader, analyser: Analyser | undefined) {
    const { tuples, target, pos } = tables.models;
    const models = {
      tuples: loadLanguageModel(tuples),
      target: loadLanguageModel(target),
      pos: pos && loadLanguageModel(pos),
    };
    this.settings = settings;
    this.features = FEATURES.filter((name) => name in settings.weights);
    this.spaced = writesSpaces(languages[1], settings.tokenised);
    this.languages = languages;
    this.#patterns = new PatternIndex(tables.patterns ?? []);
    this.#read = read;
    this.#analyser = analyser;
    this.#targetWords = tables.table.targetSymbols.map(wordOf);
    this.table = tables.table;
    const index = new SourceIndex(tables.table);
    const context = tables.choiceWeights && new ChoiceModel(tables.choiceWeights, index);
    this.#choiceSources = { index, models, context };
    this.#jumps = tables.jumpWeights && new JumpModel(tables.jumpWeights);
    this.#scorer = new Scorer(gpu, tables.table, models);
    this.setWeights(settings.weights);
  }

  get weights(): Float64Array {
    return this.#chooser.weights;
  }

  setWeights(weights: FeatureScores): void {
    this.#chooser = new Chooser(this.#choiceSources, toVector(weights), this.settings.translations);
  }

  /** How many tuples translate the word alone, in any case. */
  tupleCount(word: string): number {
    const { index } = this.#chooser;
    return index.entriesOf(index.idOf(lowerCase({ text: word }))).length;
  }

  /** `name` gives what a message calls each text. */
  async read(texts: readonly string[], signal?: AbortSignal, name = (_index: number) => 'The line'): Promise<Slot[][]> {
    const lines = texts.map((text, index) => {
      const refuse = (count: number, what: string, limit: number) => {
        if (count > limit) throw new InputError(`${name(index)} has ${count} ${what}, and the limit is ${limit}.`);
      };
      refuse(text.length, 'characters', MAX_LINE_CHARACTERS);
      const sentences = text.trim() === '' ? [] : this.#read(text);
      refuse(sentences.flat().length, 'words', MAX_LINE_WORDS);
      return sentences;
    });
    const { verbClasses, reduceSource } = this.settings;
    const grouping = { keyOf: lowerCase, verbsOf: verbClasses === 'none' ? undefined : this.languages[0] };
    const sentences = this.#analyser ? await analysed(this.#analyser, lines.flat(), signal) : lines.flat();
    const units = sentences
      .map((words) =>
        sentenceUnits(
          words.map((word) => reduced(word, reduceSource)),
          grouping,
        ),
      )
      .values();
    return lines.map((own) =>
      slotsOf(
        own.map(() => units.next().value!),
        this.#chooser.index,
        this.settings,
      ),
    );
  }

  /** Searches the lines in batches, and gives what `use` makes of each word graph. A line must have slots. */
  async search<Own extends Line, Made>(
    lines: readonly Own[],
    use: (graph: WordGraph, line: Own) => Made,
    { signal, onProgress }: { signal?: AbortSignal | undefined; onProgress?(done: number): void } = {},
  ): Promise<Made[]> {
    const { beam, threshold } = this.settings;
    const made: Made[] = [];
    while (made.length < lines.length) {
      signal?.throwIfAborted();
      const batch: Own[] = [];
      for (let size = 0; size < HYPOTHESES_AT_ONCE && made.length + batch.length < lines.length; ) {
        batch.push(lines[made.length + batch.length]!);
        size += beam * batch.at(-1)!.slots.length;
      }
      const requests = batch.map((line) => ({ start: this.#graphOf(line), slots: line.slots.length }));
      const graphs = await search(this.#scorer, requests, { weights: this.weights, beam, threshold, signal });
      for (const [index, graph] of graphs.entries()) made.push(use(graph, batch[index]!));
      onProgress?.(made.length);
    }
    return made;
  }

  #graphOf({ slots, prefix }: Line) {
    const { search: mode, distortionLimit, jumpLimit } = this.settings;
    const bonus = prefix?.trim() ? this.#bonusFor(prefix) : undefined;
    const graph = new LineGraph(slots, { chooser: this.#chooser, jumps: this.#jumps, bonus });
    if (mode === 'reordered') return graph.reordered(distortionLimit, jumpLimit);
    return mode === 'patterns' ? graph.withPatterns(this.#patterns) : graph.monotone();
  }

  /** The target words of one step. */
  wordsOf({ entry, arc }: Hypothesis, slots: readonly Slot[]): OutputWord[] {
    if (entry === COPY_ENTRY) {
      return slots[arc.positions[0]!]!.words.map((word) => ({ ...word, text: word.span.text, copied: true }));
    }
    const { ids, starts } = this.table.targets;
    const words: Word[] = [];
    for (let at = starts[entry]!; entry !== END_ENTRY && at < starts[entry + 1]!; at++)
      words.push(this.#targetWords[ids[at]!]!);
    return words;
  }

  /** The features of some steps, added up. */
  featuresOf(steps: readonly Hypothesis[]): Float64Array {
    const features = new Float64Array(FEATURES.length);
    for (const { entry, arc, tupleLm, targetLm, posLm } of steps) {
      addEntryFeatures(this.table, entry, features);
      features[PLACE.context]! += arc.choices.contexts[arc.choices.entries.indexOf(entry)]!;
      features[PLACE.tupleLm]! += tupleLm;
      features[PLACE.targetLm]! += targetLm;
      features[PLACE.posLm]! += posLm;
      features[PLACE.distortion]! += arc.reordering.distortion;
      features[PLACE.jump]! += arc.reordering.jump;
      features[PLACE.pattern]! += arc.reordering.pattern;
    }
    return features;
  }

  dispose(): void {
    this.#scorer.dispose();
    this.#analyser?.dispose();
  }

  /** Favours the typed words, so that pruning leaves them in the word graph. */
  #bonusFor(prefix: string): (entry: number) => number {
    const typed = lowerCase({ text: prefix.normalize('NFC') });
    const words = new Set([...typed.split(/\s+/), ...treebankWords(typed, this.languages[1]).map(({ text }) => text)]);
    const begun = /\p{L}{2,}$/u.exec(typed.slice(-64))?.[0];
    const isTyped = (id: number) => {
      const word = lowerCase(this.#targetWords[id]!);
      return this.spaced ? words.has(word) || (begun !== undefined && word.startsWith(begun)) : typed.includes(word);
    };
    const known = new Map<number, boolean>();
    const { ids, starts } = this.table.targets;
    return (entry) => {
      let bonus = 0;
      for (let at = starts[entry]!; at < starts[entry + 1]!; at++) {
        if (!known.has(ids[at]!)) known.set(ids[at]!, isTyped(ids[at]!));
        if (known.get(ids[at]!)) bonus += TYPED_WORD_BONUS;
      }
      return bonus;
    };
  }
}
