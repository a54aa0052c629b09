// Language tags: comparing them, naming them, and how their text is laid out.

import { baseLanguage, languageFit, type Multilingual } from '@foreword/text';

export type LanguagePair = readonly [source: string, target: string];

/** Those offered in the lists. A model or a file may bring any other. */
export const COMMON_LANGUAGES =
  'af ar bg bn ca cs cy da de el en eo es et eu fi fr ga gl he hi hu id is it ja ko lt lv mk ml mr mt nl pl pt pt-BR ro ru sk sq sr sr-Latn sv sw th tl tr uk ur vi zh zh-Hant'.split(
    ' ',
  );

const RIGHT_TO_LEFT = new Set(['Adlm', 'Arab', 'Hebr', 'Nkoo', 'Rohg', 'Syrc', 'Thaa']);
const WITHOUT_SPACES = new Set(['ja', 'zh']);
const names = new Intl.DisplayNames(['en'], { type: 'language' });

export const pairKey = (languages: readonly string[]) => languages.map(baseLanguage).join('-');
/** The pair with its regions and scripts, as `--language` takes it. */
export const pairOption = (languages: readonly string[]) => languages.map((tag) => tag.replaceAll('-', '_')).join('-');
export const spacesSentences = (tag: string) => !WITHOUT_SPACES.has(baseLanguage(tag));

/** Files and models may name their languages in any way, and `Intl` throws on what is not a tag. */
export function validTag(tag = ''): string | undefined {
  try {
    return Intl.getCanonicalLocales(tag.replaceAll('_', '-'))[0];
  } catch {
    return undefined;
  }
}

const directions = new Map<string, 'ltr' | 'rtl'>();

/** By its script, so that `az-Arab` and `ckb` count too. */
export function directionOf(tag: string): 'ltr' | 'rtl' {
  if (!directions.has(tag)) {
    const { script = '' } = new Intl.Locale(validTag(tag) ?? 'und').maximize();
    directions.set(tag, RIGHT_TO_LEFT.has(script) ? 'rtl' : 'ltr');
  }
  return directions.get(tag)!;
}

/**
 * How well a memory or a glossary in one pair serves another: more is better, and 0 is not at all. Another region will
 * do, but not another script. Between two varieties of one language, the direction has to be right too.
 */
export function pairFit(wanted: LanguagePair, offered: LanguagePair): number {
  const [source, target] = wanted.map((tag, side) => languageFit(tag, offered[side]!)) as [number, number];
  const isVarieties = baseLanguage(wanted[0]) === baseLanguage(wanted[1]);
  const isBackwards = isVarieties && languageFit(wanted[1], offered[0]) >= target;
  return source === 0 || (isBackwards && wanted[0] !== wanted[1]) ? 0 : target;
}

export function languageName(tag: string): string {
  const valid = validTag(tag);
  return (valid && names.of(new Intl.Locale(valid).baseName)) ?? tag;
}

export const languagesLabel = (languages: readonly string[]) => languages.map(languageName).join(' → ');

const MOST_NAMED = 3;

export function modelLanguagesLabel({ languages, pairs, input }: Multilingual): string {
  const side = (tags: readonly string[]) =>
    tags.length > MOST_NAMED ? `${tags.length} languages` : tags.map(languageName).join(', ');
  if (input === 'audio') return `Speech in ${side(languages)}`;
  if (!pairs) return languagesLabel(languages);
  return `${side(pairs.sources)} → ${side(pairs.targets)}`;
}

/** The attributes of an element that holds text in this language. */
export const inLanguage = (tag = '') => ({ lang: validTag(tag), dir: directionOf(tag), translate: false }) as const;
