// Guesses the language of texts, as LibreTranslate's API reports it.

import { setImmediate as nextTurn } from 'node:timers/promises';
import { baseLanguage } from '@foreword/text';

export interface Detection {
  language: string;
  /** From 0 to 100. */
  confidence: number;
}

/** Enough to tell a language by. */
const DETECTED_CHARACTERS = 500;

/** The likeliest of `languages`. Its confidence is 0 if the text gives no sign of any. */
export async function detect(text: string, languages: string[]): Promise<Detection> {
  const { detectAll } = await import('../vendor/language-detector.ts');
  const [best] = detectAll(
    text
      .replace(/<[^<>]*>/g, '')
      .slice(0, DETECTED_CHARACTERS)
      .toLowerCase(),
    { only: languages.map(baseLanguage) },
  );
  const language = languages.find((code) => baseLanguage(code) === best?.lang);
  return language && best
    ? { language, confidence: Math.round(100 * best.accuracy) }
    : { language: languages[0]!, confidence: 0 };
}

/** One list for all the texts: each language that was found, with its mean confidence, the one with most text first. */
export async function detectAmong(texts: string[], languages: string[], signal: AbortSignal): Promise<Detection[]> {
  const found = new Map<string, { texts: number; confidence: number; weight: number }>();
  for (const text of texts) {
    const { language, confidence } = await detect(text, languages);
    if (confidence > 0) {
      const own = found.get(language) ?? { texts: 0, confidence: 0, weight: 0 };
      const weight = own.weight + confidence * text.length;
      found.set(language, { texts: own.texts + 1, confidence: own.confidence + confidence, weight });
    }
    await nextTurn(undefined, { signal });
  }
  if (found.size === 0) return [await detect('', languages)];
  return [...found]
    .sort(([, a], [, b]) => b.weight - a.weight)
    .map(([language, { texts, confidence }]) => ({ language, confidence: Math.round(confidence / texts) }));
}
