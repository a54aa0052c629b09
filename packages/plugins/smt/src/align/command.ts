// `foreword align`: word alignment on its own.

import { corpusOption, defineCommand, ForewordError } from '@foreword/core';
import { isTmx, languagePair } from '@foreword/text';
import { z } from 'zod';
import { range, rowCount, rowOf, rowsOf, typesOf } from '../data/rows.ts';
import { loadAnalyser } from '../text/analyser.ts';
import { readBitext, tagSide } from '../text/corpus.ts';
import { align } from './aligner.ts';
import { alignBitext, alignmentOptions, alignsOverTags } from './bitext.ts';
import { alignByCooccurrence } from './cooccurrence.ts';
import { formatPharaoh, readPharaoh, scoreLinks } from './links.ts';
import { symmetrise } from './symmetrise.ts';

const ALIGNERS = { hmm: align, cooccurrence: alignByCooccurrence };

const base = (what: string) => z.int().min(0).max(1).default(0).describe(`The number of the first word in ${what}`);

export const alignCommand = defineCommand({
  description: 'Align the words of a source and a target file, or of a TMX file, and write the links in Pharaoh format',
  options: alignmentOptions.extend({
    aligner: z
      .enum(['hmm', 'cooccurrence'])
      .default('hmm')
      .describe('cooccurrence links one to one, with high precision, and has no directions or iterations to set'),
    language: z.string().optional().describe('The pair, such as es-en; needed for TMX, --raw and taggers'),
    raw: z
      .boolean()
      .default(false)
      .describe('Cut the text into words first, and write those: source<TAB>target<TAB>links'),
    reference: corpusOption('Gold links for the first pairs. Writes precision, recall and AER in place of the links'),
    referenceBase: base('the reference'),
    links: corpusOption('Take these links, counted from 0, in place of aligning'),
    backwardLinks: corpusOption("The other direction's links, also as source-target, to symmetrise with --links"),
  }),
  async *run(context) {
    const { corpora, options } = context;
    if (options.language === undefined && (options.raw || alignsOverTags(options) || corpora.some(isTmx))) {
      throw new ForewordError('This needs to know the languages: give --language, such as es-en.');
    }
    if (options.backwardLinks && !options.links) throw new ForewordError('--backward-links needs --links.');
    const languages = languagePair(options.language ?? 'und-und');
    const bitext = await readBitext(context, corpora, languages, !options.raw);
    const sides = [bitext.source, bitext.target] as const;
    const partial = { base: options.referenceBase, partial: true };
    const reference = options.reference && (await readPharaoh(options.reference, sides, partial));

    if (alignsOverTags(options) && !options.links) {
      for (const [index, side] of (['source', 'target'] as const).entries()) {
        const analyser = await loadAnalyser(context, languages[index]!);
        bitext[side] = await tagSide(context, bitext[side], analyser, `Tagging the ${side}`).finally(analyser.dispose);
      }
    }
    let links = options.links
      ? (await readPharaoh(options.links, sides)).possible
      : await alignBitext(context, bitext, languages, options, ALIGNERS[options.aligner]);
    if (options.backwardLinks) {
      const [forward, backward] = [links, (await readPharaoh(options.backwardLinks, sides)).possible];
      const joined = (row: number) =>
        symmetrise([...rowOf(forward, row)], [...rowOf(backward, row)], options.symmetrise);
      links = rowsOf(range(rowCount(forward)).map(joined));
    }
    if (reference) {
      yield JSON.stringify({ metrics: scoreLinks(links, reference) });
      return;
    }
    for (let row = 0; row < rowCount(links); row++) {
      const words = sides.map((side) =>
        typesOf(side, row)
          .map(({ text }) => text.replace(/\s/g, '\u00a0'))
          .join(' '),
      );
      yield [...(options.raw ? words : []), formatPharaoh(rowOf(links, row))].join('\t');
    }
  },
});
