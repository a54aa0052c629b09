// Decides what training does for a pair of languages, from the options and the taggers that exist.

import { ForewordError, type TrainContext } from '@foreword/core';
import { baseLanguage } from '@foreword/text';
import { alignsOverTags } from '../align/bitext.ts';
import { FEATURES, type FeatureScores, named, STARTING_WEIGHTS, toVector } from '../features.ts';
import { grammarOf } from '../linguistic/verbs.ts';
import type { TrainOptions } from '../options.ts';
import { type Analyser, findAnalyser } from '../text/analyser.ts';
import type { Pair } from '../text/corpus.ts';
import { normalised } from './optimise.ts';

/** The options, with all that depends on the languages decided. */
export interface Plan extends TrainOptions {
  languages: Pair<string>;
  search: NonNullable<TrainOptions['search']>;
  tuples: NonNullable<TrainOptions['tuples']>;
  learnsPatterns: boolean;
  hasPosLm: boolean;
}

const TUPLES_FOR = { monotone: 'regular', patterns: 'patterns', reordered: 'unfolded' } as const;

/** Pushes the analyser of each side, or `undefined` if it needs none or has none. The caller disposes of them. */
export async function makePlan(
  context: TrainContext<TrainOptions>,
  languages: Pair<string>,
  analysers: (Analyser | undefined)[],
): Promise<Plan> {
  const { options } = context;
  if (context.init)
    throw new ForewordError('An smt model is not fine-tuned. Train a new one on the old and the new data.');
  if (options.alignments && !options.tokenised) {
    throw new ForewordError(
      'Links count the words between spaces, so --alignments needs tokenised text and --tokenised.',
    );
  }
  if (options.verbClasses !== 'none' || options.alignOver.startsWith('verbs')) languages.forEach(grammarOf);

  const forBoth = {
    '--verb-classes': options.verbClasses !== 'none',
    [`--align-over ${options.alignOver}`]: alignsOverTags(options),
  };
  // Japanese moves whole clauses, which no pattern of five words describes.
  const prefersPatterns = options.search === undefined && !languages.map(baseLanguage).includes('ja');
  const sides = [
    {
      demands: {
        ...forBoth,
        '--search patterns': options.search === 'patterns',
        '--tuples patterns': options.tuples === 'patterns',
        '--reduce-source': options.reduceSource.length > 0,
      },
      wish: prefersPatterns && 'reordering patterns, and searches by distance instead',
    },
    {
      demands: {
        ...forBoth,
        '--attach entropy': options.attach === 'entropy',
        '--pos-lm': options.posLm !== undefined,
        '--reduce': options.reduce.length > 0,
      },
      wish: !options.without.includes('posLm') && 'the POS model',
    },
  ];
  for (const [side, { demands, wish }] of sides.entries()) {
    const [language, demand] = [languages[side]!, Object.entries(demands).find(([, isMade]) => isMade)?.[0]];
    analysers.push(demand || wish ? await findAnalyser(context, language) : undefined);
    if (analysers[side]) continue;
    if (demand) throw new ForewordError(`${demand} needs a tagger, and there is none for ${language}.`);
    if (wish)
      context.log({
        event: 'no-tagger',
        language,
        message: `There is no tagger for ${language}, so the model leaves out ${wish}.`,
      });
  }

  const search = options.search ?? (prefersPatterns && analysers[0] ? 'patterns' : 'reordered');
  const tuples = options.tuples ?? TUPLES_FOR[search];
  const hasPosLm = analysers[1] !== undefined && !options.without.includes('posLm');
  return {
    ...options,
    languages,
    search,
    tuples,
    learnsPatterns: search === 'patterns' || tuples === 'patterns',
    hasPosLm,
  };
}

export function startingWeights({ without, hasPosLm, verbClasses, search }: Plan): FeatureScores {
  const lacks: Record<string, boolean> = {
    posLm: !hasPosLm,
    instance: verbClasses === 'none',
    pattern: search !== 'patterns',
    jump: search === 'monotone',
  };
  const features = FEATURES.filter((name) => !lacks[name] && !without.includes(name));
  return named(normalised(toVector(named(toVector(STARTING_WEIGHTS), features))), features);
}
