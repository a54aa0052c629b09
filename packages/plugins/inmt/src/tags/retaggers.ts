// The ways of tagging a prefix that need help from outside the model: a tagger, or the reference's own tags.

import type { Tagger } from '@foreword/tagger';
import type { Subwords } from '@foreword/text';
import type { Completer } from '../decode/completer.ts';
import type { Typed } from '../decode/typed.ts';
import type { Task } from '../decode/workspace.ts';
import { readable } from '../text/vocabulary.ts';
import { type Labelled, label, reworded, spellOut, tagAt, tagSubwords } from './labels.ts';
import { type TagSet, wordEnd, wordRanges } from './tag-set.ts';
import type { TaggedScorer } from './tagged-scorer.ts';

/** Gives the completer that has the right tags for the typed text. */
export type Retagger = (typed: Typed, reference?: Reference) => Task<Completer>;

/** What an oracle knows: the translation that the user wants, and the part of it that is still to be typed. */
export interface Reference {
  labelled: Labelled;
  untyped: string;
}

/** A sentence that has just been translated. */
export interface Translated {
  completer: Completer;
  scorer: TaggedScorer;
  translation: number[];
  subwords: Subwords;
  tags: TagSet;
}

/** The state after one correction. */
interface Step {
  /** Up to the end of the corrected word. */
  corrected: number[];
  completer: Completer;
  suggestion?: number[];
  next?: Step;
}

/**
 * At each correction the tagger reads the prefix with the rest of the suggestion that was corrected. The corrections
 * are replayed from the typed text, so a batch gives what a stream does.
 */
export function onTheFly({ completer, scorer, translation, subwords, tags }: Translated, tagger: Tagger): Retagger {
  const first: Step = { corrected: [], completer, suggestion: translation };

  function* retag(corrected: number[], unchecked: number[]): Task<Step> {
    const { text } = spellOut(subwords, [...corrected, ...unchecked], []);
    const call = (_: unknown, requests: { text: string }[], signal?: AbortSignal) =>
      label(
        tagger,
        requests.map((request) => request.text),
        signal,
      );
    const [labelled] = (yield { source: scorer.source, key: 'tagger', requests: [{ text }], call }) as [Labelled];
    const { words } = spellOut(subwords, corrected, []);
    const ids = wordRanges(subwords, corrected).flatMap(([start, end], i) =>
      new Array(end - start).fill(tags.idOf(tagAt(labelled, words[i]!.start))),
    );
    return {
      corrected,
      completer: completer.scoredBy(scorer.pinnedTo({ tokens: corrected, tags: ids, ahead: false })),
    };
  }

  return function* ({ whole, word }) {
    const finished = wordRanges(subwords, whole).slice(0, word === ' ' ? undefined : -1);
    let step = first;
    for (const [start, end] of finished) {
      step.suggestion ??= yield* step.completer.after(step.corrected);
      const { suggestion } = step;
      const replacedEnd = wordEnd(subwords, suggestion, start);
      if (suggestion.slice(start, replacedEnd).join() === whole.slice(start, end).join()) continue;
      const corrected = whole.slice(0, end);
      if (step.next?.corrected.join() !== corrected.join()) {
        step.next = yield* retag(corrected, suggestion.slice(replacedEnd));
      }
      step = step.next!;
    }
    return step.completer;
  };
}

/** With `ahead`, the model is also told the tag of the word that it has to predict. */
export function oracle({ completer, scorer, subwords, tags }: Translated, language: string, ahead: boolean): Retagger {
  const informed = new WeakMap<Labelled, { seen: string; completer: Completer }>();
  return function* (typed, reference) {
    if (!reference) return completer;
    // The typed part may have stand-ins, and so other subwords than the reference.
    const seen = typed.text + readable(reference.untyped, subwords);
    if (informed.get(reference.labelled)?.seen !== seen) {
      const { tokens, tags: names } = tagSubwords(subwords, reworded(reference.labelled, seen, language));
      const pins = { tokens, tags: names.map((name) => tags.idOf(name)), ahead };
      informed.set(reference.labelled, { seen, completer: completer.scoredBy(scorer.pinnedTo(pins)) });
    }
    return informed.get(reference.labelled)!.completer;
  };
}
