// Text that translators are apt to damage, through the command and the server, with the starter models.

import { beforeAll, describe, expect, test } from 'vitest';
import { foreword, jsonLines } from './command.ts';
import { serve } from './server.ts';

const CASES = {
  'inmt-fr-en': [
    ['Prenez 2,5 mg deux fois par jour.', 'Take 2.5 mg twice a day.'],
    ['Il a perdu -5 %.', 'He lost -5%.'],
    ['Il a payé 4 100 223 euros.', 'He paid 4,100,223 euros.'],
    ['FERMEZ LA PORTE.', 'CLOSE THE DOOR.'],
    ['Ｆｅｒｍｅｚ ｌａ ｐｏｒｔｅ．', 'Ｃｌｏｓｅ ｔｈｅ ｄｏｏｒ．'],
    [
      'je suis fatigué. le chat dort. il pleut. tom est là.',
      /^I'm tired\. the cat \D+\. it's raining\. Tom is t?here\.$/,
    ],
    ['Où est la \x1b[32mgare\x1b[0m ?', "Where's the \x1b[32mstation\x1b[0m?"],
    ['Il a acheté une voiture <b>rouge</b>.', 'He bought a <b>red</b> car.'],
    ['Vous avez {n} nouveaux messages.', 'You have {n} new messages.'],
  ],
  'inmt-fr-en-ccg': [['Il a acheté une voiture <b>rouge</b>.', 'He bought a <b>red</b> car.']],
  'smt-es-en': [
    ['Tengo café & té.', 'I have coffee & tea.'],
    ['Mi saldo es -20 euros.', 'My balance is -20 euros.'],
    ['Ｔｅｎｇｏ ｕｎ ｐｅｒｒｏ．', 'Ｉ ｈａｖｅ ａ ｄｏｇ．'],
    ['Compré un coche <b>rojo</b> por 1.250,50 euros.', 'I bought a <b>red</b> car for 1,250.50 euros.'],
  ],
  'simul-de-en': [
    ['Das kostet 5 €.', /costs (€5|5 €|5 euros)\.$/],
    ['Ich habe ein <a href="x">rotes</a> Auto.', /a <a href="x">red<\/a> car\.$/],
  ],
};

test.each(Object.entries(CASES))('predict %s', async (model, cases) => {
  const { code, stdout, stderr } = await foreword(
    `predict ${model} --format jsonl`,
    cases.map(([text]) => text).join('\n'),
  );
  const results = jsonLines(stdout);
  expect(results.map(({ candidates }) => candidates[0].text)).toEqual(
    cases.map(([, expected]) => (expected instanceof RegExp ? expect.stringMatching(expected) : expected)),
  );
  expect([code, stderr]).toEqual([0, expect.not.stringContaining('warning')]);
});

test('predict names each line that has a warning, and counts them', async () => {
  const { code, stdout, stderr } = await foreword(
    'predict inmt-fr-en --format jsonl',
    'Il pleut.\nIl pleut à Москва.\n',
  );
  expect(jsonLines(stdout).map(({ warnings }) => warnings?.map(({ kind }) => kind))).toEqual([
    undefined,
    ['untranslated'],
  ]);
  expect([code, stderr]).toEqual([
    0,
    expect.stringMatching(/warning: line 2: .*Москва.*\n1 of 2 lines has a warning\.\n$/),
  ]);
});

describe('/translate', () => {
  let server;
  beforeAll(async () => {
    server = await serve('');
  });
  const translate = async (q, source, format?) =>
    (await server.call('/translate', { q, source, target: 'en', format })).json;

  test('takes a sentence of HTML whole, and its attributes too', async () => {
    const html =
      '<p title="Bonjour.">Il a acheté une voiture <b>rouge</b>.</p><img alt="Le chien."><input placeholder="Merci.">';
    expect((await translate(html, 'fr', 'html')).translatedText).toMatch(
      /^<p title="(Hello|Good morning)\.">He bought a <b>red<\/b> car\.<\/p><img alt="The dog\."><input placeholder="Thank( you|s)\.">$/,
    );
  });

  test('returns a text that is in the target language unchanged', async () => {
    const q = 'I have a dog and a cat.';
    expect(await translate(q, 'auto')).toMatchObject({ translatedText: q, detectedLanguage: { language: 'en' } });
    expect(await translate("J'ai un chien et un chat.", 'auto')).toMatchObject({
      translatedText: q,
      detectedLanguage: { language: 'fr' },
    });
    expect(await translate(q, 'en')).toEqual({ translatedText: q });
  });

  test('never puts a whole text through a live policy', async () => {
    expect((await translate('Ich werde das Auto nicht kaufen.', 'de')).translatedText).toMatch(
      /^I(.*n't|.* not) .*buy the car\.$/,
    );
  });

  test('passes warnings on', async () => {
    expect((await translate(['Il pleut.', 'Il pleut à Москва.'], 'fr')).warnings).toMatchObject([
      [],
      [{ kind: 'untranslated' }],
    ]);
  });
});
