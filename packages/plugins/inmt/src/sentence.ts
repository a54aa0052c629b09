// One source sentence: its translation, and completions of what the user typed of it, as text.

import type { Span } from '@foreword/text';
import type { Source, Task } from './decode/workspace.ts';
import type { Labelled } from './tags/labels.ts';
import { lostNumbers, mendNumbers } from './text/numbers.ts';
import { applyEdits, editReversibly, join, nextWordEnd, type ScoredText, sum, unscored } from './text/scored-text.ts';
import { findCarried, mergeSpans } from './text/stand-ins.ts';
import type { Translator } from './translator.ts';
import { type Prefix, View } from './view.ts';

export interface Completion extends ScoredText {
  /** False if it stops early, after the next word. */
  finished: boolean;
}

/** Some subwords lead to the same word, so a few more are tried than are wanted. */
const SPARE_ALTERNATIVES = 2;

export class Sentence {
  readonly text: string;
  readonly #translator: Translator;
  readonly #carried: Span[];
  readonly #reference: Labelled | undefined;
  #view: View;
  #translation: ScoredText | undefined;

  constructor(translator: Translator, text: string, reference?: Labelled) {
    this.text = text;
    this.#reference = reference;
    this.#translator = translator;
    this.#carried = translator.options.verbatim ? findCarried(text, translator) : [];
    this.#view = new View(translator, text, this.#carried);
  }

  get source(): Source {
    return this.#view.source;
  }

  get isTranslated(): boolean {
    return this.#translation !== undefined;
  }

  /** The best translation. Everything else needs it first. */
  *translate(): Task<ScoredText> {
    if (this.#translation) return this.#translation;
    let translation = yield* this.#search(this.#view);
    // Numbers are best translated in the open, since their form and their neighbours depend on them.
    const lost = this.#translator.options.verbatim ? lostNumbers(this.text, translation.text) : [];
    if (lost.length > 0) {
      const hidden = mergeSpans(this.text, [...this.#carried, ...lost]);
      translation = yield* this.#search(new View(this.#translator, this.text, hidden));
    }
    this.#translation = translation;
    return translation;
  }

  /** The best translation, and others from a beam that is wide enough for `count`. */
  *translations(count: number): Task<ScoredText[]> {
    const best = yield* this.translate();
    if (count === 1) return [best];
    const { blank } = this.#view;
    const found = yield* blank.completer.translations(Math.max(count, this.#translator.options.beam), count);
    const others = yield* this.#renderAll(blank, found);
    return distinct([best, ...others], ({ text }) => text).slice(0, count);
  }

  /** The best translation that starts with the typed text; with `nextWordOnly`, maybe only its start. */
  *complete(text: string, nextWordOnly: boolean): Task<Completion> {
    const translation = yield* this.translate();
    if (translation.text.startsWith(text)) return { ...translation, finished: true };
    const composed = compose(text);
    if (composed.undo.length > 0) {
      const completion = yield* this.complete(composed.text, nextWordOnly);
      return { ...completion, ...applyEdits(completion, composed.undo) };
    }
    const prefix = yield* this.#view.read(text);
    const begun = begunSpan(prefix);
    if (begun) {
      const suggested = yield* this.complete(text.slice(0, begun.start), nextWordOnly);
      if (suggested.text.startsWith(text) && (suggested.finished || suggested.text.startsWith(begun.whole)))
        return suggested;
      if (begun.isSure) return yield* this.complete(begun.whole, nextWordOnly);
    }
    const { completer } = prefix;
    completer.memory.forgetIfFull();
    const tokens = yield* nextWordOnly ? completer.nextWord(prefix.typed) : completer.complete(prefix.typed);
    const finished = !nextWordOnly || completer.ended(tokens);
    // Whether a number is right shows only in the whole completion.
    if (!finished && /\d/.test(text.slice(-2) + prefix.typed.suffix(tokens))) return yield* this.complete(text, false);
    return { ...(yield* this.#render(prefix, tokens, finished)), finished };
  }

  /** The best completion, then others that each differ in the next word. */
  *alternatives(text: string, count: number): Task<ScoredText[]> {
    const best = yield* this.complete(text, false);
    if (count === 1) return [best];
    const prefix = yield* this.#view.read(text);
    if (begunSpan(prefix)?.isSure) return [best];
    const found = yield* prefix.completer.alternatives(prefix.typed, count + SPARE_ALTERNATIVES);
    const all = [best, ...(yield* this.#renderAll(prefix, found))];
    return distinct(all, (candidate) => candidate.text.slice(0, nextWordEnd(candidate.text, text.length))).slice(
      0,
      count,
    );
  }

  /** Scores text that the user has finished as this sentence's translation. */
  *score(text: string): Task<ScoredText> {
    const translation = yield* this.translate();
    if (text === translation.text) return translation;
    const prefix = yield* this.#view.read(text);
    const tokens = [...prefix.typed.whole, this.#translator.network.endId];
    yield* prefix.completer.learn([tokens], Number.POSITIVE_INFINITY);
    return yield* this.#render(prefix, tokens, false);
  }

  /** Takes the view only once it has a translation, so that an abort changes nothing. */
  *#search(view: View): Task<ScoredText> {
    const tokens = yield* view.translate(this.#reference);
    const translation = yield* this.#render(view.blank, tokens, true, view);
    this.#view = view;
    return translation;
  }

  *#renderAll(prefix: Prefix, paths: readonly number[][]): Task<ScoredText[]> {
    const texts: ScoredText[] = [];
    for (const tokens of paths) texts.push(yield* this.#render(prefix, tokens, true));
    return texts;
  }

  /** The typed text exactly, then what the subwords add to it. */
  *#render(prefix: Prefix, tokens: readonly number[], finished: boolean, { disguise } = this.#view): Task<ScoredText> {
    const { original, text, undo, pending, typed, completer } = prefix;
    const { target, options } = this.#translator;
    const logProbabilities = completer.memory.logProbabilities(tokens);
    const tags = completer.scorer.tagsOf ? yield* completer.scorer.tagsOf(tokens) : [];
    const scored = { ...join([unscored(text), unscored(typed.suffix(tokens))]), total: sum(logProbabilities) };
    let end = scored.text.length;
    for (let i = tokens.length - 1; i >= 0; i--) {
      end = typed.stemEnds[i] ?? end;
      if (tokens[i] !== target.endId && end > 0) scored.scores[end - 1]! += logProbabilities[i]!;
      if (tags[i] && end > 0) scored.tags.fill(tags[i]!, 0, end);
      end -= target.surface(tokens[i]!).length;
    }
    const restored = applyEdits(scored, [...undo, ...disguise.restore(scored.text, text.length, pending, finished)]);
    if (!finished || !this.#translation || !options.verbatim) return restored;
    return applyEdits(restored, mendNumbers(restored.text, original.length, this.#translation.text));
  }
}

/** Composes accents word by word, so that the words keep their scores when that is undone. */
function compose(text: string) {
  const edits = [...text.matchAll(/[\p{L}\p{M}]+/gu)].flatMap(({ 0: word, index: start }) => {
    const composed = word.normalize('NFC');
    return composed === word ? [] : { start, end: start + word.length, text: composed };
  });
  return editReversibly(text, edits);
}

/** Where the typed text ends in the first part of a hidden span, and the text with all of that span. */
function begunSpan({ original: text, pending, undo, typed }: Prefix) {
  const free = typed.text.length - (undo.at(-1)?.end ?? 0);
  for (const span of pending) {
    for (let length = Math.min(free, span.text.length - 1); length > 0; length--) {
      const start = text.length - length;
      const isInsideWord = start > 0 && /^[\p{L}\p{N}]{2}/u.test(text.slice(start - 1));
      if (!isInsideWord && span.text.startsWith(text.slice(start))) {
        // Letters alone, such as the `h` of `https`, may as well start a word.
        return { start, whole: text.slice(0, start) + span.text, isSure: /[^\p{L}\p{N}]/u.test(text.slice(start)) };
      }
    }
  }
  return undefined;
}

export function distinct<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const keys = items.map(keyOf);
  return items.filter((_, i) => keys.indexOf(keys[i]!) === i);
}
