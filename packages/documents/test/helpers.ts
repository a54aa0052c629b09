// Translators that are simple enough to predict, and a way to run a document through one.

import { withTranslationLayer } from '@foreword/translation';
import { openDocument, translateOpened } from '../src/index.ts';

export const seeded = { seed: 1, numRuns: 200 };

export const translatorOf = (translate) => ({
  predict: async (inputs) => inputs.map(({ text }) => ({ text, candidates: [{ text: translate(text), score: 0 }] })),
  dispose() {},
});
/** Behind the layer that every real translator has. */
export const layered = (translate, languages = ['en', 'fr']) =>
  withTranslationLayer(translatorOf(translate), { languages });

export const shout = (text) =>
  text.replace(/\{[^{}]*\}|&\w+;|\p{L}/gu, (found) => (found.length > 1 ? found : found.toUpperCase()));
export const reverse = (text) => text.split(' ').reverse().join(' ');

export async function translated(name, content, translate, options = {}) {
  const translator = typeof translate === 'function' ? translatorOf(translate) : translate;
  return (await translateOpened(translator, await openDocument(name, content, options), options)).content;
}
export const sourcesOf = async (name, content, options?) =>
  (await openDocument(name, content, options)).segments.map(({ source }) => source);
export const written = async (name, content, targets, options?) =>
  (await openDocument(name, content, options)).write(targets.map((target) => target && { target, confirmed: true }));
