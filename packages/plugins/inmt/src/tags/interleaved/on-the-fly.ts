// The paper's way of tagging a prefix on the fly, with the tagger that labelled the training data.

import type { Tagger } from '@foreword/tagger';
import type { Completer } from '../../decode/completer.ts';
import type { Rescorer } from '../../decode/scoring.ts';
import type { Task } from '../../decode/workspace.ts';
import { askTagger, spellOut, tagsAlong } from '../labels.ts';
import { wordEnd, wordRanges } from '../tag-set.ts';
import type { Translated } from './tagged-scorer.ts';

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
export function onTheFly({ completer, scorer, translation, subwords, tags }: Translated, tagger: Tagger): Rescorer {
  const first: Step = { corrected: [], completer, suggestion: translation };

  function* retag(corrected: number[], unchecked: number[]): Task<Step> {
    const { text } = spellOut(subwords, [...corrected, ...unchecked], []);
    const labelled = yield* askTagger(tagger, scorer.source, text);
    const ids = tagsAlong(subwords, corrected, labelled).map((name) => tags.idOf(name));
    return {
      corrected,
      completer: completer.scoredBy(scorer.forcing({ tokens: corrected, tags: ids, ahead: false })),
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
