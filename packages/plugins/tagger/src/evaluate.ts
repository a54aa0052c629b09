// Scores a tagger on the gold words of annotated sentences.

import { type Corpus, ForewordError, type Metrics } from '@foreword/core';
import { type AnnotatedSentence, type Annotation, groupsOf, readAnnotated } from '@foreword/text';
import { analyser } from './analyse.ts';
import type { TaggerNetwork } from './network.ts';
import { normalForm, spellingOf } from './spelling.ts';
import { tagSetOf, toCoarse } from './tag-sets.ts';

const SENTENCES_AT_ONCE = 1000;

type Sentences = AsyncIterable<AnnotatedSentence> | Iterable<AnnotatedSentence>;

export async function* readAll(corpora: readonly Corpus[], column?: string): AsyncGenerator<AnnotatedSentence> {
  for (const corpus of corpora) yield* readAnnotated(corpus, { column });
}

/** A file without features has `_` throughout, which must not be taken for "this word has none". */
export function hasFeatures(words: readonly Annotation[]): boolean {
  return words.some(({ features = '_' }) => features !== '_');
}

/** A model of the 12 coarse tags is scored against UPOS mapped to them. A metric with nothing to count is left out. */
export async function scoreTagger(network: TaggerNetwork, gold: Sentences, signal?: AbortSignal): Promise<Metrics> {
  const { lexicon, outputs } = network;
  const analyse = analyser(network);
  const isCoarse = tagSetOf(lexicon.tags.keys) === 'coarse';
  const tallies = new Map<string, { right: number; all: number }>();
  function tally(metric: string, isRight: boolean): void {
    const { right, all } = tallies.get(metric) ?? { right: 0, all: 0 };
    tallies.set(metric, { right: right + Number(isRight), all: all + 1 });
  }

  for await (const group of groupsOf(gold, SENTENCES_AT_ONCE)) {
    const forms = group.map(({ words }) => words.map(({ form }) => form));
    for (const [index, analyses] of (await analyse(forms, { signal })).entries()) {
      const { words } = group[index]!;
      const scoresFeatures = outputs.has('featureSets') && hasFeatures(words);
      const verdicts: boolean[] = [];
      for (const [step, { form, tag, lemma, features }] of words.entries()) {
        if (tag === undefined) continue;
        const { word } = analyses[step]!;
        const goldTag = isCoarse ? toCoarse(tag) : tag;
        const isRight = word.tag === goldTag;
        verdicts.push(isRight);
        tally('accuracy', isRight);
        tally('tag_coverage', lexicon.tags.id(goldTag) > 0);
        if (lexicon.words.id(spellingOf(form).word) === 0) tally('unknown_word_accuracy', isRight);
        if (word.lemma !== undefined && lemma !== undefined) tally('lemma_accuracy', word.lemma === normalForm(lemma));
        if (scoresFeatures) tally('features_accuracy', (word.features ?? '_') === features);
      }
      if (verdicts.length > 0) tally('sentence_accuracy', !verdicts.includes(false));
    }
  }
  const count = tallies.get('accuracy')?.all;
  if (!count) throw new ForewordError('There is no tagged word to score. Check the files and --column.');
  const shares = [...tallies].map(([metric, { right, all }]) => [metric, (100 * right) / all] as const);
  return { ...Object.fromEntries(shares.sort(([a], [b]) => (a < b ? -1 : 1))), count };
}
