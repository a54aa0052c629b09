// Morphology reduction: a word gives way to its lemma, with small letters for the categories that were taken from it.

import { z } from 'zod';
import { featureOf, type Word } from '../text/words.ts';

export const REDUCTIONS = ['D', 'A', 'N', 'P', 'V', 'VMT', 'full'] as const;
export type Reduction = (typeof REDUCTIONS)[number];
export const reductionsSchema = z.array(z.enum(REDUCTIONS));

function reducedCategory(word: Word, has: (reduction: Reduction) => boolean): string | undefined {
  const { tag } = word;
  if (tag === 'DET' && has('D')) return 'Dgn';
  if (tag === 'ADJ' && has('A')) return 'Agn';
  if (tag === 'NOUN' && has('N')) return 'Nn';
  if (tag === 'PRON' && has('P') && featureOf(word, 'PronType') === 'Prs') return 'Ppng';
  if (tag !== 'VERB' && tag !== 'AUX') return undefined;
  if (has('VMT')) return 'Vmtpn';
  return has('V')
    ? `V${featureOf(word, 'Mood') ?? featureOf(word, 'VerbForm')}${featureOf(word, 'Tense') ?? ''}pn`
    : undefined;
}

/** `tiene` is `VIndPrespn⟨tener⟩` under V, and `Vmtpn⟨tener⟩` under VMT. BLEU's tokeniser leaves these brackets alone. */
export function reduced<Own extends Word>(word: Own, reductions: readonly Reduction[]): Own {
  const category = reducedCategory(word, (reduction) => reductions.includes(reduction) || reductions.includes('full'));
  if (!category) return word;
  const lemma = word.tag === 'PRON' ? '' : (word.lemma ?? word.text).toLowerCase();
  return { ...word, text: `${category}⟨${lemma}⟩` };
}
