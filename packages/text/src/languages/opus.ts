// Where on the hub a language pair's OPUS-MT model may be.

import { baseLanguage, languageTag } from '../language.ts';
import { groupsWith } from './groups.ts';
import type { LanguagePair } from './pairs.ts';

/** The wider a group, the worse its model is at each language. */
const GROUPS_TRIED = 3;

/** In order of preference: the pair's own model, which most pairs have, then those for a group on one side. */
export function opusIds(languages: LanguagePair): string[] {
  const [source, target] = languages.map((tag) => baseLanguage(languageTag(tag))) as [string, string];
  if (!/^[a-z]{2,3}-[a-z]{2,3}$/.test(`${source}-${target}`) || source === target) return [];
  const groups = (language: string) => (language === 'en' ? [] : groupsWith(language).slice(0, GROUPS_TRIED));
  const wider = [
    ...groups(source).map((group) => `${group}-${target}`),
    ...groups(target).map((group) => `${source}-${group}`),
  ];
  const names = [
    ...['mt', 'tatoeba', 'mt-tc-big'].map((series) => `${series}-${source}-${target}`),
    ...wider.flatMap((pair) => [`mt-${pair}`, `mt-tc-big-${pair}`]),
  ];
  return names.map((name) => `Helsinki-NLP/opus-${name}`);
}
