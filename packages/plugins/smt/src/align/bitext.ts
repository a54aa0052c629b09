// Aligns a corpus of words over whatever the user chose to stand for them: stems, lemmas, reduced forms or verb classes.

import { z } from 'zod';
import type { Host } from '../data/pace.ts';
import { keyed, type Rows, rowCount, rowLength } from '../data/rows.ts';
import { reduced } from '../linguistic/reduce.ts';
import type { Bitext, Pair } from '../text/corpus.ts';
import { lowerCase, type Word } from '../text/words.ts';
import { relinked, sideUnits } from '../tuples/units.ts';
import { align } from './aligner.ts';
import { withoutAccents } from './cognates.ts';
import { MAX_ALIGNED_WORDS } from './links.ts';
import { SYMMETRISATIONS } from './symmetrise.ts';

export const alignmentOptions = z.object({
  alignOver: z
    .enum(['stems', 'words', 'lemmas', 'reduced', 'verbs', 'verbs+stems'])
    .default('stems')
    .describe('What stands for a word during alignment; all but the first two need taggers'),
  stemLength: z.int().min(1).default(4).describe("A stem is this many of a word's first letters"),
  model1Iterations: z.int().min(1).default(3).describe('Passes of IBM model 1'),
  hmmIterations: z.int().min(0).default(3).describe('Passes of the HMM'),
  agreement: z.boolean().default(true).describe('Train the two directions to agree'),
  symmetrise: z.enum(SYMMETRISATIONS).default('grow-diag-final-and').describe("How the directions' links are joined"),
});
export type AlignmentOptions = z.output<typeof alignmentOptions>;

export const alignsOverTags = ({ alignOver }: AlignmentOptions): boolean => !['stems', 'words'].includes(alignOver);

function keyFunction({ alignOver, stemLength }: AlignmentOptions): (word: Word) => string {
  if (alignOver === 'lemmas') return (word) => lowerCase({ text: word.lemma ?? word.text });
  if (alignOver === 'reduced') return (word) => lowerCase(reduced(word, ['D', 'A', 'VMT']));
  if (!alignOver.endsWith('stems')) return lowerCase;
  // A letter counts with its marks. Short words keep their accents, which may be all that tells them apart.
  const stem = new RegExp(`^(?:\\p{L}\\p{M}*){${stemLength}}(?=[\\p{L}\\p{M}]+$)`, 'u');
  return (word) => {
    const found = stem.exec(lowerCase(word))?.[0];
    return found ? withoutAccents(found).normalize('NFC') : lowerCase(word);
  };
}

/** Links between words, one row a pair. */
export async function alignBitext(
  host: Host,
  bitext: Bitext,
  languages: Pair<string>,
  options: AlignmentOptions,
  aligner: typeof align = align,
): Promise<Rows> {
  const keyOf = keyFunction(options);
  const unitsOf = (side: Bitext['source'], language: string) =>
    sideUnits(side, { keyOf, verbsOf: options.alignOver.startsWith('verbs') ? language : undefined });
  const units = [unitsOf(bitext.source, languages[0]), unitsOf(bitext.target, languages[1])] as const;
  const [source, target] = units.map((side) => keyed(side, ({ name }) => name));
  const links = await aligner(host, source!, target!, options);

  let [empty, overlong] = [0, 0];
  for (let row = 0; row < rowCount(links); row++) {
    const lengths = units.map((side) => rowLength(side, row));
    if (lengths.includes(0)) empty++;
    else if (Math.max(...lengths) > MAX_ALIGNED_WORDS) overlong++;
  }
  if (empty + overlong > 0) {
    const message = `Not aligned: ${empty} pairs with an empty side, and ${overlong} with more than ${MAX_ALIGNED_WORDS} words on one.`;
    host.log({ event: 'unaligned', empty, overlong, message });
  }
  return relinked(links, units, 'words');
}
