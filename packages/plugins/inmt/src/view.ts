// One source sentence as the model sees it, with some spans hidden, and the completers that work on it.

import { InputError } from '@foreword/core';
import type { Span } from '@foreword/text';
import { Completer } from './decode/completer.ts';
import { plainScorer } from './decode/scorer.ts';
import { Typed } from './decode/typed.ts';
import type { Source, Task } from './decode/workspace.ts';
import { sourceIds } from './settings.ts';
import { type Labelled, reworded } from './tags/labels.ts';
import { Lattice } from './tags/lattice.ts';
import { onTheFly, oracle, type Retagger } from './tags/retaggers.ts';
import { TaggedScorer } from './tags/tagged-scorer.ts';
import { Disguise, readable } from './text/stand-ins.ts';
import type { Translator } from './translator.ts';

/** Typed text as the model sees it. */
export type Prefix = ReturnType<Disguise['hideIn']> & { original: string; typed: Typed; completer: Completer };

export class View {
  readonly disguise: Disguise;
  readonly source: Source;
  readonly #translator: Translator;
  readonly #completer: Completer;
  #retagger: Retagger | undefined;

  constructor(translator: Translator, sentence: string, hidden: readonly Span[]) {
    const { standIns, source, target, network, targetPositions, options } = translator;
    this.#translator = translator;
    this.disguise = new Disguise(sentence, hidden, options.verbatim ? standIns : []);
    const text = this.disguise.source;
    this.source = sourceIds(translator, options.verbatim ? readable(text, source) : text);
    checkLength('A sentence', this.source, network.maxPositions);
    this.#completer = new Completer(this.#scorer(), target, targetPositions - 1);
  }

  /** The best translation's subwords. Completion needs it first. */
  *translate(reference?: Labelled): Task<number[]> {
    const [translation = []] = yield* this.#completer.translations(this.#translator.options.beam, 1);
    this.#completer.expect(translation);
    this.#retagger = this.#retaggerFor(translation, reference);
    return translation;
  }

  /** Nothing typed, with the completer that translates from the start. */
  get blank(): Prefix {
    return this.#hideIn('');
  }

  *read(text: string): Task<Prefix> {
    const prefix = this.#hideIn(text);
    return this.#retagger ? { ...prefix, completer: yield* this.#retagger(prefix.typed) } : prefix;
  }

  #hideIn(text: string): Prefix {
    const { target, targetPositions } = this.#translator;
    const hidden = this.disguise.hideIn(text);
    const typed = new Typed(target, readable(hidden.text, target));
    checkLength('A sentence of the prefix', typed.whole, targetPositions - 2);
    return { ...hidden, original: text, typed, completer: this.#completer };
  }

  #scorer() {
    const { target: subwords, tags, tagging, options } = this.#translator;
    if (!tags || !tagging) return plainScorer(this.source);
    const posterior = tagging.way === 'posterior';
    const width = posterior ? options.tagWidth : 1;
    return new TaggedScorer(new Lattice(this.source, tagging.vocabulary), { subwords, tags, posterior, width });
  }

  #retaggerFor(translation: number[], reference?: Labelled): Retagger | undefined {
    const { target: subwords, tags, tagging, languages } = this.#translator;
    const { scorer } = this.#completer;
    if (!tags || !tagging || !(scorer instanceof TaggedScorer)) return undefined;
    const translated = { completer: this.#completer, scorer, translation, subwords, tags };
    if (tagging.way === 'tagger') return onTheFly(translated, tagging.tagger!);
    if (!tagging.way.startsWith('oracle')) return undefined;
    const seen = readable(this.disguise.hideIn(reference!.text).text, subwords);
    return oracle(translated, reworded(reference!, seen, languages[1]), tagging.way === 'oracle-next');
  }
}

function checkLength(what: string, { length }: readonly number[], most: number): void {
  if (length > most) throw new InputError(`${what} has ${length} subwords, and this model takes at most ${most}.`);
}
