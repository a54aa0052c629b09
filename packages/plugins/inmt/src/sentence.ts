// One plain source sentence: its translations, and completions of what the user typed of it, as text.

import { InputError, type Token } from '@foreword/core';
import type { SentencePair } from '@foreword/text';
import { type Answer, distinct, nextWordEnd, type Question, wordsOf } from '@foreword/translation';
import { linksOf } from './align.ts';
import { Completer } from './decode/completer.ts';
import type { Example } from './decode/datastores.ts';
import { sum } from './decode/prefix-cache.ts';
import type { Attention } from './decode/scorer.ts';
import type { Rescorer } from './decode/scoring.ts';
import { withTerm } from './decode/terms.ts';
import { Typed } from './decode/typed.ts';
import type { Source, Task } from './decode/workspace.ts';
import { sourceIds } from './settings.ts';
import { readable } from './text/vocabulary.ts';
import { MOST_CANDIDATES, type Translator } from './translator.ts';

/** Typed text, as it was given and as the model sees it, with the completer whose scores hold for it. */
interface Prefix {
  text: string;
  typed: Typed;
  completer: Completer;
}

/** Some subwords lead to the same word, so a few more are tried than are wanted. */
const SPARE_ALTERNATIVES = 2;
/** A longer example would cost more than all the others. */
const MOST_EXAMPLE_SUBWORDS = 128;
/** This many of the examples' subwords take the room of one of the source's in a batch. */
const NEIGHBOURS_PER_SUBWORD = 8;

/** Such a question is about a source that will not come again, so it is answered with no beam search first. */
export function isLive({ draft, prefix = '', top, upTo, force }: Question): boolean {
  return draft !== undefined && top === 1 && !upTo && !force && !/\s$/.test(prefix);
}

export class Sentence {
  readonly source: Source;
  readonly examples: Example[];
  /** The room that it takes in a batch. */
  readonly size: number;
  readonly #translator: Translator;
  readonly #tokens: (Token & { start: number; end: number })[];
  readonly #subwords: { start: number; end: number }[];
  readonly #completer: Completer;
  #rescorer: Rescorer | undefined;
  #translation: Answer | undefined;
  /** The last suggestion's, so that typing along it needs no GPU work. */
  #attended: { key: string; completer: Completer; attention: Attention[] } | undefined;

  constructor(translator: Translator, text: string, examples: readonly SentencePair[] = []) {
    const { source, target, network, targetPositions, options, scoring } = translator;
    const seen = options.verbatim ? readable(text, source) : text;
    this.#translator = translator;
    this.source = sourceIds(translator, seen);
    checkLength('A sentence', this.source, network.maxPositions);
    const most = Math.min(MOST_EXAMPLE_SUBWORDS, network.maxPositions, targetPositions - 2);
    this.examples = examples
      .map((pair) => ({
        source: sourceIds(translator, readable(pair[0], source)),
        target: target.encode(readable(pair[1], target)),
      }))
      .filter((example) => Math.max(example.source.length, example.target.length) <= most);
    const neighbours = sum(this.examples.map((example) => example.target.length));
    this.size = Math.max(this.source.length, Math.ceil(neighbours / NEIGHBOURS_PER_SUBWORD));
    this.#subwords = source.tokenise(seen);
    this.#tokens = wordsOf(text).map((word) => ({ ...word, text: text.slice(word.start, word.end) }));
    this.#completer = new Completer(
      scoring.scorerFor(this.source),
      target,
      targetPositions - 1,
      translator.transformer.stepsPerRead,
    );
  }

  get isTranslated(): boolean {
    return this.#translation !== undefined;
  }

  /** The best translation. Every question but a live one needs it first. */
  *translate(): Task<Answer> {
    if (this.#translation) return this.#translation;
    const [tokens = []] = yield* this.#completer.translations(this.#translator.options.beam, 1);
    this.#completer.expect(tokens);
    const translation = yield* this.#render(this.#prefix(''), tokens);
    this.#rescorer = this.#translator.scoring.rescorerFor?.(this.#completer, tokens);
    this.#translation = translation;
    return translation;
  }

  *answer(question: Question): Task<Answer[]> {
    const { prefix: text, top, upTo, force } = question;
    if (isLive(question)) {
      const prefix = this.#prefix(text ?? '');
      const { text: earlier, least } = question.draft!;
      const draft = this.#translator.target.encode(earlier, { continuing: Boolean(text) });
      return [yield* this.#render(prefix, yield* this.#completer.after(prefix.typed.whole, draft, least))];
    }
    const translation = yield* this.translate();
    const count = Math.min(top, MOST_CANDIDATES);
    if (text === undefined) return [translation, ...(yield* this.#otherTranslations(count))].slice(0, count);
    const { text: suggested } = translation.candidate;
    const follows = !force && (upTo === 'prefix' ? suggested === text : suggested.startsWith(text));
    if (follows && count === 1) return [translation];

    const plain = this.#prefix(text);
    const prefix = this.#rescorer ? { ...plain, completer: yield* this.#rescorer(plain.typed, question) } : plain;
    const { completer, typed } = prefix;
    completer.cache.forgetIfFull();
    if (force) {
      const { target } = this.#translator;
      const forms = force.forms.map((form) => readable(form, target));
      return [yield* this.#render(prefix, yield* withTerm(completer, target, typed, { ...force, forms }))];
    }
    if (upTo === 'prefix') {
      const tokens = [...typed.whole, this.#translator.network.endId];
      yield* completer.learn([tokens], Number.POSITIVE_INFINITY);
      return [yield* this.#render(prefix, tokens)];
    }
    if (upTo === 'word' && !follows) {
      const tokens = yield* completer.nextWord(typed);
      return [yield* this.#render(prefix, tokens, !completer.ended(tokens))];
    }
    const best = follows ? translation : yield* this.#render(prefix, yield* completer.complete(typed));
    if (count === 1) return [best];
    const others = yield* this.#renderAll(prefix, yield* completer.alternatives(typed, count + SPARE_ALTERNATIVES));
    const nextWordOf = ({ candidate }: Answer) => candidate.text.slice(0, nextWordEnd(candidate.text, text.length));
    return distinct([best, ...others], nextWordOf).slice(0, count);
  }

  /** From a beam that is wide enough for `count`. */
  *#otherTranslations(count: number): Task<Answer[]> {
    if (count === 1) return [];
    const found = yield* this.#completer.translations(Math.max(count, this.#translator.options.beam), count);
    const all = [this.#translation!, ...(yield* this.#renderAll(this.#prefix(''), found))];
    return distinct(all, ({ candidate }) => candidate.text).slice(1);
  }

  #prefix(text: string): Prefix {
    const { target, targetPositions } = this.#translator;
    const typed = new Typed(target, readable(text, target));
    checkLength('A sentence of the prefix', typed.whole, targetPositions - 2);
    return { text, typed, completer: this.#completer };
  }

  *#renderAll(prefix: Prefix, paths: readonly number[][]): Task<Answer[]> {
    const answers: Answer[] = [];
    for (const tokens of paths) answers.push(yield* this.#render(prefix, tokens, false, false));
    return answers;
  }

  /** The typed text exactly, then what the subwords add to it. A word's score is the sum of its subwords'. */
  *#render(
    { text: start, typed, completer }: Prefix,
    ids: readonly number[],
    unfinished = false,
    isBest = true,
  ): Task<Answer> {
    const { target } = this.#translator;
    const logProbabilities = completer.cache.logProbabilities(ids);
    const spelt = completer.ended(ids) ? ids.slice(0, -1) : ids;
    const annotations = completer.scorer.annotate ? yield* completer.scorer.annotate(ids) : [];
    const text = start + typed.suffix(ids);
    const subwords = spelt.map(() => ({ start: 0, end: 0 }));
    for (let i = spelt.length - 1, end = text.length; i >= 0; i--) {
      end = Math.max(0, typed.stemEnds[i] ?? end);
      subwords[i] = { start: Math.max(0, end - target.surface(spelt[i]!).length), end };
      end = subwords[i]!.start;
    }

    const words = wordsOf(text);
    let scored = 0;
    const tokens = words.map(({ start, end }): Token => {
      const [from, annotation] = [scored, annotations[subwords.findIndex((subword) => subword.end > start)]];
      while (scored < subwords.length && subwords[scored]!.end <= end) scored++;
      return {
        text: text.slice(start, end),
        start,
        end,
        score: sum(logProbabilities.slice(from, scored)),
        ...annotation,
      };
    });
    const answer = { candidate: { text, score: sum(logProbabilities), tokens }, tokens: this.#tokens, unfinished };
    if (unfinished) return answer;

    const key = spelt.join();
    const known = this.#attended?.key === key && this.#attended.completer === completer ? this.#attended : undefined;
    const attention = known?.attention ?? (yield* completer.scorer.attention(spelt));
    if (isBest) this.#attended = { key, completer, attention };
    const source = { subwords: this.#subwords, words: this.#tokens };
    return { ...answer, links: linksOf(this.#translator, attention, source, { subwords, words }) };
  }
}

function checkLength(what: string, { length }: readonly number[], most: number): void {
  if (length > most) throw new InputError(`${what} has ${length} subwords, and this model takes at most ${most}.`);
}
