// One input line: its sentences' translations put together, and a typed prefix shared out among them.

import { refuseLongInput } from '@foreword/core';
import type { Task } from './decode/workspace.ts';
import { type Completion, distinct, Sentence } from './sentence.ts';
import type { Labelled } from './tags/labels.ts';
import { layOut, passGap, typedSentenceEnd } from './text/layout.ts';
import { join, nextWordEnd, type ScoredText, slice, sum, unscored } from './text/scored-text.ts';
import type { Translator } from './translator.ts';

export class Line {
  readonly text: string;
  readonly sentences: Sentence[];
  readonly #gaps: string[];
  readonly #language: string;

  /** Sentences that an `earlier` line also has are taken over, with the work done on them. Oracles need `reference`. */
  constructor(
    translator: Translator,
    text: string,
    { earlier, reference }: { earlier?: Line; reference?: Labelled } = {},
  ) {
    refuseLongInput(text);
    const { sentences, gaps } = layOut(text, translator, translator.options);
    const known = new Map(earlier?.sentences.map((sentence) => [sentence.text, sentence]));
    this.text = text;
    this.#gaps = gaps;
    this.#language = translator.languages[1];
    this.sentences = sentences.map((source) => {
      const sentence = known.get(source) ?? new Sentence(translator, source, reference);
      known.set(source, sentence);
      return sentence;
    });
  }

  /** In subwords, for batching. */
  get size(): number {
    return this.sentences.reduce((longest, { source }) => Math.max(longest, source.length), 1);
  }

  /** The typed text and the next word of its best completion. */
  *nextWord(typed: string): Task<ScoredText> {
    const [best] = yield* this.#around(typed, function* (sentence, text) {
      return [yield* sentence.complete(text, true)];
    });
    const kept = slice(best!, 0, nextWordEnd(best!.text, typed.length));
    return { ...kept, total: sum(kept.scores) };
  }

  /** Whole translations that start with the typed text and differ in the next word. */
  *completions(typed: string, count: number): Task<ScoredText[]> {
    return yield* this.#around(typed, (sentence, text) => sentence.alternatives(text, count));
  }

  /** The `count` likeliest ways to pick one of each sentence's translations. */
  combine(translations: readonly ScoredText[][], count: number): ScoredText[] {
    const change = (sentence: number, rank: number) =>
      translations[sentence]![rank]!.total - translations[sentence]![0]!.total;
    // A pick lists only the sentences where it departs from their best translation.
    let picks = [{ change: 0, ranks: new Map<number, number>() }];
    for (const [sentence, { length }] of translations.entries()) {
      const departures = picks.flatMap((pick) =>
        Array.from({ length: length - 1 }, (_, i) => ({
          change: pick.change + change(sentence, i + 1),
          ranks: new Map(pick.ranks).set(sentence, i + 1),
        })),
      );
      picks = [...picks, ...departures].sort((a, b) => b.change - a.change).slice(0, count);
    }
    const texts = picks.map(({ ranks }) =>
      join(this.#gaps.flatMap((gap, i) => [unscored(gap), translations[i]?.[ranks.get(i) ?? 0] ?? unscored('')])),
    );
    return distinct(texts, ({ text }) => text);
  }

  /** Has `complete` work on the sentence in which the typing stops, and adds all that comes before and after. */
  *#around(
    typed: string,
    complete: (sentence: Sentence, text: string) => Task<(ScoredText & Partial<Completion>)[]>,
  ): Task<ScoredText[]> {
    refuseLongInput(typed, 'prefix');
    const before: ScoredText[] = [];
    let rest = typed;
    for (const [i, gap] of this.#gaps.entries()) {
      const { length, missing } = passGap(rest, gap);
      before.push(unscored(rest.slice(0, length) + missing));
      rest = rest.slice(length);
      const sentence = this.sentences[i];
      if (!sentence) break;
      const suggested = (yield* sentence.translate()).text;
      const isLast = i === this.sentences.length - 1;
      const end = typedSentenceEnd(rest, { suggested, gap: this.#gaps[i + 1]!, isLast, language: this.#language });
      if (end === undefined) {
        const found = yield* complete(sentence, rest);
        const after = yield* this.#translateFrom(i + 1);
        return found.map((completion) => {
          const gap = this.#gaps[i + 1]!;
          const spaced = unscored(/\s$/.test(completion.text) ? gap.trimStart() : gap);
          return join([...before, completion, ...(completion.finished === false ? [] : [spaced, after])]);
        });
      }
      before.push(yield* sentence.score(rest.slice(0, end)));
      rest = rest.slice(end);
    }
    return [join([...before, unscored(rest)])];
  }

  *#translateFrom(first: number): Task<ScoredText> {
    const parts: ScoredText[] = [];
    for (let i = first; i < this.sentences.length; i++) {
      parts.push(yield* this.sentences[i]!.translate(), unscored(this.#gaps[i + 1]!));
    }
    return join(parts);
  }
}
