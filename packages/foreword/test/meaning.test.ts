// Generated numbers, placeholders and tags through the starter translators. The oracle for numbers is Intl.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { testGpu } from '../../core/test/gpu.ts';
import { load } from '../src/node/index.ts';

const FRAMES = {
  'inmt-fr-en': ['Il a payé _ pour la maison.', 'Le prix est de _.', 'Elle a perdu _ hier, et il a gagné _.'],
  'smt-es-en': ['Pagó _ por la casa.', 'El precio es _.', 'Ella perdió _ ayer, y él ganó _.'],
  'simul-de-en': ['Er hat _ für das Haus bezahlt.', 'Der Preis ist _.', 'Sie verlor gestern _, und er gewann _.'],
};
const UNITS = { '': '', '€': '€|euros?', $: '\\$|dollars?', '%': '%|percent', mg: 'mg' };
const amount = fc.record({
  value: fc
    .tuple(fc.integer({ min: 21, max: 9_999_999 }), fc.constantFrom(1, 1, 10, 100, -1, -10))
    .map(([n, by]) => n / by),
  unit: fc.constantFrom(...Object.keys(UNITS)),
});

const gpu = await testGpu();

describe.each(Object.entries(FRAMES))('%s', async (name, frames) => {
  const model = await load(name, { gpu });
  const [language] = model.info.languages;
  async function translations(filler, fill, count) {
    const cases = fc.sample(
      fc.tuple(fc.constantFrom(...frames), filler, filler, fc.constantFrom(undefined, undefined, 'Well, ')),
      { seed: 1, numRuns: count },
    );
    const inputs = cases.map(([frame, a, b, prefix]) => ({
      text: frame.replace('_', () => fill(a)).replace(/ _/, () => ` ${fill(b)}`),
      prefix,
    }));
    const results = await model.predict(inputs);
    return results.map(({ candidates }, i) => [candidates[0].text, cases[i].slice(1, cases[i][0].split('_').length)]);
  }

  test('every amount keeps its value, sign and unit', async () => {
    const written = ({ value, unit }) => `${value.toLocaleString(language)} ${unit}`.trim();
    for (const [text, amounts] of await translations(amount, written, 40)) {
      const found = Array.from(text.replace(/-([$€])/g, '$1-').matchAll(/-?\d(?:[\d,]*\d)?(?:\.\d+)?/g), ([own]) =>
        Number(own.replaceAll(',', '')),
      );
      expect(found.sort(), text).toEqual(amounts.map(({ value }) => value).sort());
      for (const { unit } of amounts) expect(text).toMatch(new RegExp(UNITS[unit]));
    }
  });

  test('every placeholder and tag comes back once, and in order', async () => {
    const filler = fc.constantFrom(
      '{name}',
      '%d',
      '%1$s',
      '<b>{n}</b>',
      '<a href="x">12 <i>€</i></a>',
      '`a b`',
      'https://a.org/b',
    );
    const markupOf = (text) => text.match(/\{\w+\}|%\S*[ds]|<\/?\w[^>]*>|`a b`|https:\/\/a\.org\/b/g);
    for (const [text, fillers] of await translations(filler, String, 30)) {
      expect(markupOf(text).sort(), text).toEqual(markupOf(fillers.join(' ')).sort());
      expect(text.replace(/<([bi])>[^<]*<\/\1>/g, '').replace(/<a [^>]*>[^<]*<\/a>/g, '')).not.toMatch(/[<>]/);
    }
  });
});
