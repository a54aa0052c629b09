// Chooses the language of each passage. A few words say little, so what has been spoken so far counts too.

import type { Opening } from './reader.ts';

/** Another language than the usual one must be this many times as likely. */
const ODDS_TO_CHANGE = 300;

export class LanguageTracker {
  /** The seconds of speech in each language, as far as the model can tell. */
  readonly #seconds = new Map<string, number>();

  /** Passages that will be read again are not `counted`. */
  choose(openings: readonly Opening[], counted: boolean): string[] {
    const seconds = counted ? this.#seconds : new Map(this.#seconds);
    for (const opening of openings) {
      const spoken = opening.seconds * (1 - opening.noSpeech);
      for (const [language, share] of opening.languages)
        seconds.set(language, (seconds.get(language) ?? 0) + share * spoken);
    }
    const [[usual] = ['en']] = [...seconds].sort(([, a], [, b]) => b - a);
    return openings.map(({ languages, seconds: length }) => {
      const [[likeliest, share] = [usual, 0]] = languages;
      const isSure = length >= 1.5 && share > 0.8 && share > ODDS_TO_CHANGE * (languages.get(usual) ?? 0);
      return isSure ? likeliest : usual;
    });
  }
}
