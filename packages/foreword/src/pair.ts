// Chooses the pair of languages that a model is loaded for.

import { ForewordError, type Model } from '@foreword/core';
import { closestLanguage, closestPair, describeLanguages, firstPair, languagePair, pairsOf } from '@foreword/text';

/** The model with the pair asked for, or its default one, as its `languages`. Its plugin need know no more. */
export function withLanguage<Own extends Pick<Model, 'info'>>(model: Own, language: string | undefined): Own {
  const { info } = model;
  const pairs = pairsOf(info);
  const described = describeLanguages({ ...info, pairs });
  if (language === undefined) {
    if (!pairs || info.languages.length > 0) return model;
    const example = firstPair(info).join('-');
    throw new ForewordError(`The model has several pairs (${described}). Choose one, as in --language ${example}.`);
  }
  if (!pairs) {
    if (closestLanguage(language, info.languages)) return model;
    throw new ForewordError(`The model is for ${described}, not ${language}.`);
  }
  const asked = languagePair(language);
  const pair = closestPair(info, asked);
  // A model for one pair keeps its own spelling of it, which is also that of its training data.
  if (pair && !info.pairs && pairs.sources.length === 1) return model;
  if (pair) return { ...model, info: { ...info, languages: [...pair] } };
  const side = closestLanguage(asked[0], pairs.sources) ? 'targets' : 'sources';
  throw new ForewordError(`The model does not translate ${language}. Its ${side} are ${pairs[side].join(', ')}.`);
}
