// Chooses how a model is asked about a source: plainly, or through its tags.

import type { Completer } from './decode/completer.ts';
import { plainScorer, type Scorer } from './decode/scorer.ts';
import type { Source } from './decode/workspace.ts';
import { Lattice } from './tags/lattice.ts';
import { onTheFly, oracle, type Retagger } from './tags/retaggers.ts';
import { TaggedScorer } from './tags/tagged-scorer.ts';
import type { Translator } from './translator.ts';

export function scorerFor(
  { target: subwords, tags, tagging, options }: Omit<Translator, 'alignment'>,
  source: Source,
): Scorer {
  if (!tags || !tagging) return plainScorer(source);
  const posterior = tagging.way === 'posterior';
  const width = posterior ? options.tagWidth : 1;
  return new TaggedScorer(new Lattice(source, tagging.vocabulary), { subwords, tags, posterior, width });
}

/** `undefined` if the sentence's own completer serves for any prefix. */
export function retaggerFor(translator: Translator, completer: Completer, translation: number[]): Retagger | undefined {
  const { target: subwords, tags, tagging, languages } = translator;
  const { scorer } = completer;
  if (!tags || !tagging || !(scorer instanceof TaggedScorer)) return undefined;
  const translated = { completer, scorer, translation, subwords, tags };
  if (tagging.way === 'tagger') return onTheFly(translated, tagging.tagger!);
  return tagging.way.startsWith('oracle') ? oracle(translated, languages[1], tagging.way === 'oracle-next') : undefined;
}
