// Labels raw German sentences with their verbs.

import type { Token } from '@foreword/text';
import type { FinalVerb } from '../examples/extracted.ts';
import type { Labelling } from '../settings.ts';
import { spacedWords } from '../text/tokens.ts';
import { GermanSentence } from './clauses.ts';
import { infinitiveOf } from './forms.ts';
import { isParticle } from './particles.ts';

function verbAt({ key, start }: Token, { label = 'lemma' }: Labelling): FinalVerb {
  const form = key.toLowerCase();
  return { verb: label === 'lemma' && !isParticle(form) ? infinitiveOf(form) : form, start };
}

export function finalGermanVerb(
  sentence: string,
  labelling: Labelling,
  mayBeVerb?: (word: Token) => boolean,
): FinalVerb | undefined {
  const words = spacedWords(sentence);
  const index = new GermanSentence(words, labelling.particles, mayBeVerb).finalVerb();
  return index === undefined ? undefined : verbAt(words[index]!, labelling);
}

export function earlierGermanVerbs(sentence: string, labelling: Labelling): FinalVerb[] {
  const words = spacedWords(sentence);
  return new GermanSentence(words, labelling.particles).earlierVerbs().map((index) => verbAt(words[index]!, labelling));
}
