// Finds the subwords that complete typed text, for one source. After the typed text it is greedy, so the suggestion
// stays the same while the user types it.

import type { Subwords } from '@foreword/text';
import { nextWordEnd } from '@foreword/translation';
import { PrefixCache, sum } from './prefix-cache.ts';
import type { Scorer } from './scorer.ts';
import { alignedTail, withoutLoop } from './tails.ts';
import { type Opening, Typed } from './typed.ts';
import type { PredictRequest, Task } from './workspace.ts';

/** The best subword, and one to fall back on if that is an end that comes too early. */
const CHOICES = 2;
/** Against endless output: a translation has at most this many subwords for each of the source, and a few more. */
const LENGTH_RATIO = 2.5;
const LENGTH_MARGIN = 10;
/** Subwords decoded between two looks at their probabilities. */
const STRIDE = 3;
const IN_WORD = /^[\p{LC}\p{N}'’]/u;

interface Option {
  tokens: number[];
  /** The log-probability of the subwords after the stem. */
  score: number;
}

export class Completer {
  readonly scorer: Scorer;
  readonly cache = new PrefixCache();
  readonly #subwords: Subwords;
  readonly #mostTokens: number;
  readonly #stepsPerRead: number;
  /** A completion may not end before this many subwords. */
  #shortest = 0;
  /** The last suggestion. It only ever saves work. */
  #draft: number[] = [];
  /** The last choice among spellings of a word that the model did not expect. */
  #correction: { typed: Typed; chosen: Option; runnerUp: number } | undefined;

  constructor(scorer: Scorer, subwords: Subwords, mostTokens: number, stepsPerRead = 1) {
    this.scorer = scorer;
    this.#subwords = subwords;
    this.#mostTokens = mostTokens;
    this.#stepsPerRead = stepsPerRead;
  }

  /** A completer for the same translation that remembers none of this one's scores. */
  scoredBy(scorer: Scorer): Completer {
    const other = new Completer(scorer, this.#subwords, this.#mostTokens, this.#stepsPerRead);
    [other.#draft, other.#shortest] = [this.#draft, this.#shortest];
    return other;
  }

  /** Translations with nothing typed, best first. */
  *translations(width: number, count: number): Task<number[][]> {
    const found = yield* this.scorer.translations(this.#limit(), width, count);
    const isGreedy = width === 1 && this.scorer.beamIsGreedy;
    for (const hypothesis of found) this.cache.addHypothesis([], hypothesis, isGreedy);
    return found.map(({ tokens, ended }) => (ended ? [...tokens] : withoutLoop([...tokens], 0)));
  }

  /** Completions go on to half the length of this translation, and do not stop after a mere `Dr.`. */
  expect(translation: number[]): void {
    this.#draft = translation;
    this.#shortest = Math.floor(translation.length / 2);
  }

  ended(tokens: readonly number[]): boolean {
    return tokens.at(-1) === this.#subwords.endId;
  }

  /** Whether more subwords may follow. */
  hasRoom(tokens: readonly number[], typed: Typed): boolean {
    return !this.ended(tokens) && tokens.length < this.#limit(typed);
  }

  /** The typed text's subwords, and as many more as it takes to know the next word. */
  *nextWord(typed: Typed): Task<number[]> {
    const tokens = yield* this.cover(typed);
    const isKnown = (suffix: string) => (nextWordEnd(suffix, 0) ?? suffix.length) < suffix.length;
    while (this.hasRoom(tokens, typed) && !isKnown(typed.suffix(tokens))) {
      yield* this.#learnChoice(tokens, typed);
      tokens.push(this.#choice(tokens)!);
    }
    return tokens;
  }

  *complete(typed: Typed): Task<number[]> {
    const start = this.#follow(yield* this.nextWord(typed), typed);
    // Often the old suggestion's tail is still right, which one parallel pass can confirm.
    if (this.hasRoom(start, typed)) {
      const tail = alignedTail(this.#draft, start, this.#subwords);
      yield* this.learn([[...start, ...tail].slice(0, this.#limit(typed))], start.length);
    }
    [this.#draft] = (yield* this.finish([start], typed)) as [number[]];
    return this.#draft;
  }

  /**
   * The greedy completion of these very subwords, up to the first word with a subword less likely than `least`.
   * As far as it is the `draft`, it takes one parallel pass.
   */
  *after(tokens: number[], draft: readonly number[] = [], least = 0): Task<number[]> {
    yield* this.learn([[...tokens, ...draft.slice(0, Math.max(0, this.#limit() - tokens.length))]], tokens.length);
    const typed = new Typed(this.#subwords, this.#subwords.decode(tokens));
    while (least > 0) {
      const path = this.#follow(tokens, typed);
      let end = this.cache.logProbabilities(path).findIndex((own, at) => at >= tokens.length && own < Math.log(least));
      while (end > tokens.length && IN_WORD.test(this.#subwords.surface(path[end]!))) end--;
      if (end >= 0) return path.slice(0, end);
      if (!this.hasRoom(path, typed) || this.cache.best(path)) break;
      const maxTokens = Math.min(STRIDE, this.#limit(typed) - path.length);
      const [found] = yield* this.scorer.continue([{ prefix: path, maxTokens }]);
      this.cache.addHypothesis(path, found!, true);
    }
    return (yield* this.finish([tokens], typed))[0]!;
  }

  /** Completions that start with the `count` likeliest subwords that go past the typed text. */
  *alternatives(typed: Typed, count: number): Task<number[][]> {
    const openings = typed.word.endsWith(' ')
      ? typed.openings()
      : [...typed.openings(), { tokens: typed.whole, rest: '' }];
    const options = yield* this.#rank(typed, openings, count, true);
    return yield* this.finish(
      options.slice(0, count).map(({ tokens }) => tokens),
      typed,
    );
  }

  /** Makes sure that the paths' subwords are scored, and that from `ranked` on the best next ones are known. */
  *learn(paths: readonly number[][], ranked: number, restricted: PredictRequest[] = [], top = CHOICES) {
    const isWithin = (path: number[], other: number[]) => other.length > path.length && startsWith(other, path);
    const open = paths.flatMap((tokens) => {
      const lacksChoice = tokens.length >= ranked && this.#choice(tokens) === undefined;
      const from = this.cache.firstUnknown(tokens, ranked) ?? (lacksChoice ? tokens.length : undefined);
      return from === undefined || paths.some((other) => isWithin(tokens, other)) ? [] : { tokens, from };
    });
    const requests = [...open, ...restricted];
    const answers = yield* this.scorer.predict(requests, Math.min(top, this.#subwords.size));
    for (const [i, { tokens, from }] of requests.entries()) {
      this.cache.addPredictions(tokens, from, answers[i]!, i >= open.length);
    }
    return answers.slice(open.length).map(([first]) => first!.best.map(({ token }) => token));
  }

  /** Makes sure that the best next subword is known. Where a wait costs as much as a step, a few more come with it. */
  *#learnChoice(prefix: number[], typed: Typed): Task<void> {
    const maxTokens = Math.min(this.#stepsPerRead, this.#limit(typed) - prefix.length);
    const isScored = this.cache.logProbabilities(prefix).length === prefix.length;
    if (maxTokens > 1 && this.scorer.beamIsGreedy && isScored && !this.cache.best(prefix)) {
      const [found] = yield* this.scorer.continue([{ prefix, maxTokens }]);
      this.cache.addHypothesis(prefix, found!, true);
    }
    yield* this.learn([prefix], prefix.length);
  }

  /** Subwords that spell the typed text and may go past it: the model's own if they agree, or else the likeliest. */
  *cover(typed: Typed): Task<number[]> {
    const known = this.#greedyCover(typed);
    if (known.agrees) return known.tokens;
    const standing = this.#standingCorrection(typed);
    if (standing) return standing;
    // After a space the model nearly always agrees, so its long list of first subwords is seldom needed.
    let options = typed.word === ' ' ? undefined : yield* this.#rank(typed, typed.openings(), CHOICES, false);
    for (let greedy = this.#greedyCover(typed); greedy.agrees !== false; greedy = this.#greedyCover(typed)) {
      if (greedy.agrees) return greedy.tokens;
      yield* this.#learnChoice(greedy.tokens, typed);
    }
    options ??= yield* this.#rank(typed, typed.openings(), CHOICES, false);
    const [chosen, runnerUp] = options;
    if (!chosen) {
      yield* this.learn([typed.whole], typed.whole.length);
      return [...typed.whole];
    }
    this.#correction = { typed, chosen, runnerUp: runnerUp?.score ?? Number.NEGATIVE_INFINITY };
    return [...chosen.tokens];
  }

  /** Follows the best subwords from `start` through the last word. `agrees` is left out where the cache ends. */
  #greedyCover(typed: Typed, start = typed.stem): { tokens: number[]; agrees?: boolean } {
    const tokens = [...start];
    for (let spelt = typed.spelt(tokens); !spelt.startsWith(typed.word); spelt = typed.spelt(tokens)) {
      if (this.ended(tokens)) return { tokens, agrees: typed.word === ' ' };
      if (!typed.word.startsWith(spelt) || tokens.length >= this.#limit(typed)) return { tokens, agrees: false };
      const choice = this.#choice(tokens);
      if (choice === undefined) return { tokens };
      tokens.push(choice);
    }
    return { tokens, agrees: true };
  }

  /** While the user types on in a corrected word, its spelling stands as long as no other can be likelier. */
  #standingCorrection(typed: Typed): number[] | undefined {
    if (!this.#correction) return undefined;
    const { typed: before, chosen, runnerUp } = this.#correction;
    if (before.stem.join() !== typed.stem.join() || !typed.word.startsWith(before.word)) return undefined;
    const { tokens, agrees } = this.#greedyCover(typed, chosen.tokens);
    if (!agrees || this.cache.logProbabilities(tokens).length < tokens.length) return undefined;
    const score = this.#score(typed, tokens);
    const lead = tokens.slice(0, -1).join();
    const isUsual = typed.openings().some((opening) => opening.tokens.join() === lead);
    // Rivals either start otherwise, or share what this spelling leaves of the chosen one's probability.
    return isUsual && score > runnerUp && score > chosen.score - Math.LN2 ? tokens : undefined;
  }

  /** Each opening with its `top` best next subwords that fit the typed text, likeliest first. */
  *#rank(typed: Typed, openings: readonly Opening[], top: number, goPast: boolean): Task<Option[]> {
    const requests = openings.flatMap(({ tokens, rest }) => {
      const fitting = rest === '' ? undefined : this.#subwords.idsStartingWith(rest);
      const allowed = goPast ? fitting?.filter((id) => this.#subwords.surface(id) !== rest) : fitting;
      return allowed?.length === 0 || tokens.length >= this.#limit(typed)
        ? []
        : { tokens, from: tokens.length, allowed };
    });
    const bests = yield* this.learn(
      requests.map(({ tokens }) => tokens),
      typed.stem.length,
      requests,
      Math.max(top, CHOICES),
    );
    return requests
      .flatMap(({ tokens }, i) =>
        bests[i]!.filter((token) => this.#allows(tokens, token)).map((token) => [...tokens, token]),
      )
      .map((tokens) => ({ tokens, score: this.#score(typed, tokens) }))
      .sort((a, b) => b.score - a.score);
  }

  /** Decodes each path greedily to its end. */
  *finish(starts: readonly number[][], typed: Typed): Task<number[][]> {
    for (let paths = starts; ; ) {
      paths = paths.map((tokens) => this.#follow(tokens, typed));
      const open = paths.filter((tokens) => this.hasRoom(tokens, typed));
      if (open.length === 0)
        return paths.map((tokens) => (this.ended(tokens) ? tokens : withoutLoop(tokens, typed.whole.length + 1)));
      const endingEarly = open.find((tokens) => this.cache.best(tokens));
      if (endingEarly) {
        yield* this.learn([endingEarly], endingEarly.length);
        continue;
      }
      const requests = open.map((prefix) => ({ prefix, maxTokens: this.#limit(typed) - prefix.length }));
      const found = yield* this.scorer.continue(requests);
      for (const [i, prefix] of open.entries()) this.cache.addHypothesis(prefix, found[i]!, true);
    }
  }

  /** Adds the best subwords for as long as the cache knows them. */
  #follow(start: readonly number[], typed: Typed): number[] {
    const tokens = [...start];
    for (
      let next = this.#choice(tokens);
      next !== undefined && this.hasRoom(tokens, typed);
      next = this.#choice(tokens)
    ) {
      tokens.push(next);
    }
    return tokens;
  }

  #choice(tokens: readonly number[]): number | undefined {
    return this.cache.best(tokens)?.find((token) => this.#allows(tokens, token));
  }

  #allows(tokens: readonly number[], next: number): boolean {
    return next !== this.#subwords.endId || tokens.length >= this.#shortest;
  }

  #score(typed: Typed, tokens: readonly number[]): number {
    return sum(this.cache.logProbabilities(tokens).slice(typed.stem.length));
  }

  #limit(typed?: Typed): number {
    const usual = Math.max(Math.ceil(LENGTH_RATIO * this.scorer.source.length), typed?.whole.length ?? 0);
    return Math.min(this.#mostTokens, usual + LENGTH_MARGIN);
  }
}

function startsWith(tokens: readonly number[], start: readonly number[]): boolean {
  return start.every((token, i) => tokens[i] === token);
}
