// Chooses a source and a target among the languages of a memory's unit or a glossary's entry.

import { languageFit, languageTag } from '../language.ts';
import type { LanguagePair } from './pairs.ts';

/** A file has few lists of languages, however many units it has. */
const MOST_REMEMBERED = 1000;

/** As `languageFit`, with a little more for a language in its own country, so that `fr` is `fr-FR` before `fr-CA`. */
function fitOf(wanted: string, offered: string): number {
  const [, language, region] = /^([a-z]{2,3})-([A-Z]{2})$/.exec(languageTag(offered)) ?? [];
  const isAtHome = language !== undefined && new Intl.Locale(language).maximize().region === region;
  return languageFit(wanted, offered) * (isAtHome ? 1.01 : 1);
}

/** Gives the indices of the closest source and target. Between `en-US` and `en-GB`, a tag serves the side that it fits better. */
export function pairChooser([from, into]: LanguagePair): (tags: readonly string[]) => [number, number] | undefined {
  const known = new Map<string, [number, number] | undefined>();
  return (tags) => {
    const key = tags.join();
    if (known.has(key)) return known.get(key);
    const fits = tags.map((tag) => [fitOf(from, tag.trim()), fitOf(into, tag.trim())] as const);
    const closest = (side: 0 | 1, taken = -1) => {
      const own = fits.map((fit, i) => (i !== taken && fit[side] >= fit[1 - side]! ? fit[side] : 0));
      return own.findIndex((fit) => fit > 0 && own.every((other) => other <= fit));
    };
    const source = closest(0);
    const target = closest(1, source);
    const pair: [number, number] | undefined = source >= 0 && target >= 0 ? [source, target] : undefined;
    if (known.size < MOST_REMEMBERED) known.set(key, pair);
    return pair;
  };
}
