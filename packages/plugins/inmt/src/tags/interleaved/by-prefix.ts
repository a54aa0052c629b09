// Tags what is typed for a model that learnt the tags that words have at the end of a prefix. Those never change, so
// the model gets the very tags that it was trained on.

import type { Tagger } from '@foreword/tagger';
import type { Rescorer } from '../../decode/scoring.ts';
import { askTagger, spellOut, tagsAlong } from '../labels.ts';
import { wordRanges } from '../tag-set.ts';
import type { Translated } from './tagged-scorer.ts';

export function byPrefix({ completer, scorer, subwords, tags }: Translated, tagger: Tagger): Rescorer {
  let last = { key: '', completer };
  return function* ({ whole, word }) {
    const finished = whole.slice(0, word === ' ' ? undefined : wordRanges(subwords, whole).at(-1)?.[0]);
    if (finished.length === 0) return completer;
    if (last.key !== finished.join()) {
      const labelled = yield* askTagger(tagger, scorer.source, spellOut(subwords, finished, []).text, 'prefix');
      const ids = tagsAlong(subwords, finished, labelled).map((name) => tags.idOf(name));
      const forced = scorer.forcing({ tokens: finished, tags: ids, ahead: false });
      last = { key: finished.join(), completer: completer.scoredBy(forced) };
    }
    return last.completer;
  };
}
