// Where on the hub a language pair's OPUS-MT model may be.

import { baseLanguage } from '@foreword/text';
import type { LanguagePair } from '../languages.ts';

const ROMANCE = new Set(['ca', 'es', 'fr', 'gl', 'it', 'pt', 'ro']);

/** In order of preference. Most pairs have only the first, and some have none. */
export function opusIds(languages: LanguagePair): string[] {
  const [source, target] = languages.map(baseLanguage) as [string, string];
  if (!/^[a-z]{2,3}-[a-z]{2,3}$/.test(`${source}-${target}`)) return [];
  const names = [`mt-${source}-${target}`, `tatoeba-${source}-${target}`, `mt-tc-big-${source}-${target}`];
  if (target === 'en' && ROMANCE.has(source)) names.push('mt-ROMANCE-en');
  return names.map((name) => `Helsinki-NLP/opus-${name}`);
}
