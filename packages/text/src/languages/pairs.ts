// Which pairs of languages a translator serves, and which translator serves a pair best.

import { closestLanguage, languageFit, languagesNamed } from '../language.ts';

export type LanguagePair = readonly [source: string, target: string];

/** Any of the sources, into any of the targets. */
export interface LanguagePairs {
  sources: string[];
  targets: string[];
}

/** What a model's `model.json` says of its languages. */
export interface Multilingual {
  languages: readonly string[];
  pairs?: LanguagePairs;
  /** A recogniser's `languages` are all that it knows, not a pair. */
  input?: 'audio';
}

/** `undefined` unless the model translates. One that is named after a group of sources reads each of them. */
export function pairsOf({ languages, pairs, input }: Multilingual): LanguagePairs | undefined {
  if (pairs || input || languages.length !== 2) return pairs;
  const [sources, targets] = languages.map(languagesNamed) as [string[], string[]];
  // Which of a group of targets the model writes is not known.
  return { sources, targets: targets.length === 1 ? targets : [languages[1]!] };
}

/** The model's own tags for the pair, if it serves it. */
export function closestPair(model: Multilingual, [from, into]: LanguagePair): LanguagePair | undefined {
  const { sources = [], targets = [] } = pairsOf(model) ?? {};
  const [source, target] = [closestLanguage(from, sources), closestLanguage(into, targets)];
  if (source === undefined || target === undefined) return undefined;
  return source === target && sources.length * targets.length > 1 ? undefined : [source, target];
}

/** The models that serve a pair: by the fit of the target, then of the source. A model for fewer pairs wins a tie. */
export function servingPair<Model extends Multilingual>(models: readonly Model[], wanted: LanguagePair): Model[] {
  const serving = models.flatMap((model) => {
    const pair = closestPair(model, wanted);
    if (!pair) return [];
    const { sources, targets } = pairsOf(model)!;
    const breadth = `${pair}` === `${model.languages}` ? 1 : sources.length * targets.length;
    return { model, source: languageFit(wanted[0], pair[0]), target: languageFit(wanted[1], pair[1]), breadth };
  });
  return serving
    .sort((a, b) => b.target - a.target || b.source - a.source || a.breadth - b.breadth)
    .map(({ model }) => model);
}

/** The default pair, or for a model that has none a pair that it serves, with English if it can. */
export function firstPair({ languages, pairs }: Multilingual): readonly string[] {
  if (!pairs || languages.length > 0) return languages;
  const source = pairs.sources.includes('en') ? 'en' : pairs.sources[0]!;
  const usual = ['en', 'de'].filter((target) => pairs.targets.includes(target));
  return [source, [...usual, ...pairs.targets].find((target) => target !== source) ?? source];
}

const MOST_LISTED = 8;

/** `ja`, `fr-en`, `en-de/fr/ro` or `202 languages`. */
export function describeLanguages({ languages, pairs, input }: Multilingual): string {
  if (input) return languages.length > MOST_LISTED ? `${languages.length} languages` : languages.join(', ');
  if (!pairs) return languages.join('-');
  const [from, into] = [pairs.sources, pairs.targets].map((tags) =>
    tags.length > MOST_LISTED ? `${tags.length} languages` : tags.join('/'),
  );
  if (`${pairs.sources}` === `${pairs.targets}`) return from!;
  return `${from}${`${from}${into}`.includes(' ') ? ' into ' : '-'}${into}`;
}
