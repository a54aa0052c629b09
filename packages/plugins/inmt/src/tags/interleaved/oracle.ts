// The oracle ways of tagging a prefix, which copy the tags of the translation that the user wants. Only evaluation
// knows that translation, and it sends it along with each question.

import type { Question, Task } from '@foreword/translation';
import type { Completer } from '../../decode/completer.ts';
import type { Rescorer } from '../../decode/scoring.ts';
import { readable } from '../../text/vocabulary.ts';
import { type Labelled, reworded, tagSubwords } from '../labels.ts';
import type { Translated } from './tagged-scorer.ts';

/** The translation that the user wants, and the part of it that is still to be typed. */
interface Reference {
  labelled: Labelled;
  untyped: string;
}

/** Adds the reference to each of the task's questions. */
export function* withReference<Value>(task: Task<Value>, reference: Reference): Task<Value> {
  let step = task.next();
  while (!step.done) step = task.next(yield step.value.map((question) => ({ ...question, reference })));
  return step.value;
}

/** With `ahead`, the model is also told the tag of the word that it has to predict. */
export function oracle({ completer, scorer, subwords, tags }: Translated, language: string, ahead: boolean): Rescorer {
  const informed = new WeakMap<Labelled, { seen: string; completer: Completer }>();
  return function* (typed, { reference }: Question & { reference?: Reference }) {
    if (!reference) return completer;
    // The typed part may have stand-ins, and so other subwords than the reference.
    const seen = typed.text + readable(reference.untyped, subwords);
    if (informed.get(reference.labelled)?.seen !== seen) {
      const { tokens, tags: names } = tagSubwords(subwords, reworded(reference.labelled, seen, language));
      const forced = { tokens, tags: names.map((name) => tags.idOf(name)), ahead };
      informed.set(reference.labelled, { seen, completer: completer.scoredBy(scorer.forcing(forced)) });
    }
    return informed.get(reference.labelled)!.completer;
  };
}
