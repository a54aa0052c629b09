// Labels raw German sentences with their verbs.

import type { Token } from '@foreword/text';
import type { FinalVerb } from '../examples/extracted.ts';
import type { Label } from '../settings.ts';
import { spacedWords } from '../text/tokens.ts';
import { GermanSentence } from './clauses.ts';
import { infinitiveOf } from './forms.ts';

function verbAt({ key, start }: Token, label: Label): FinalVerb {
  const form = key.toLowerCase();
  return { verb: label === 'lemma' ? infinitiveOf(form) : form, start };
}

export function finalGermanVerb(
  sentence: string,
  label: Label,
  mayBeVerb?: (word: Token) => boolean,
): FinalVerb | undefined {
  const words = spacedWords(sentence);
  const index = new GermanSentence(words, mayBeVerb).finalVerb();
  return index === undefined ? undefined : verbAt(words[index]!, label);
}

export function earlierGermanVerbs(sentence: string, label: Label): FinalVerb[] {
  const words = spacedWords(sentence);
  return new GermanSentence(words).earlierVerbs().map((index) => verbAt(words[index]!, label));
}
