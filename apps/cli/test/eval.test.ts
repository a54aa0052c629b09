// `eval` of files of translations, and beside a baseline of any kind.

import { bleu, chrf, corpusScore, lineSource } from '@foreword/text';
import { evaluate, load } from 'foreword/node';
import { beforeAll, expect, test } from 'vitest';
import { foreword, save, trainToy } from './command.ts';

const FRENCH = ['Tom a un très grand chat.', "Je ne vais pas à l'école demain.", '', 'Où est le cat', 'Il pleut.'];
const ENGLISH = ['Tom has a very big cat.', "I won't go to school tomorrow.", '', 'Where is the cat', "It's raining."];
const MINE = ['Tom has a very large cat.', 'I am not going to school tomorrow.', '', 'Where is the cat', ''];
const scoresOf = (texts, ending = '') => ({
  [`bleu${ending}`]: corpusScore(
    bleu,
    texts,
    ENGLISH.map((text) => [text]),
  ),
  [`chrf${ending}`]: corpusScore(
    chrf,
    texts,
    ENGLISH.map((text) => [text]),
  ),
});
const [source, references, mine] = [FRENCH, ENGLISH, MINE].map((lines, at) => lineSource(`file ${at}`, lines));
const metricsOf = async (words, stdin?) => {
  const { stdout, stderr } = await foreword(`eval ${words} --json`, stdin);
  return stdout ? JSON.parse(stdout).metrics : stderr;
};

let neural;
beforeAll(async () => {
  for (const [name, lines] of Object.entries({ 't.fr': FRENCH, 't.en': ENGLISH, mine: MINE }))
    save(name, `${lines.join('\n')}\n`);
  const model = await load('inmt-fr-en');
  neural = (await model.predict(FRENCH.map((text) => ({ text })))).map(({ candidates }) => candidates[0]?.text ?? '');
  model.dispose();
  await trainToy('pets', 'fr-en');
});

test('a file or a pipe of translations is scored, with or without the source, and opens no device', async () => {
  const { stdout, stderr } = await foreword('eval mine t.en --json');
  const { metrics } = JSON.parse(stdout);
  expect(metrics).toMatchObject({ ...scoresOf(MINE), sentences: 5 });
  expect(stderr).toBe('Scoring the translations in mine.\n');
  expect(await metricsOf('- t.fr t.en', `${MINE.join('\r\n')}\r\n\r\n`)).toEqual(metrics);
});

test("models of two plugins are compared, either way round, and the first keeps its plugin's figures", async () => {
  const toy = (await foreword('predict pets t.fr --top 1 --format jsonl')).stdout;
  save('toy.jsonl', toy);
  const texts = toy
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).candidates[0]?.text ?? '');
  const [forth, back, fromFile] = await Promise.all(
    [
      'inmt-fr-en t.fr t.en --baseline pets --no-keystrokes',
      'pets t.fr t.en --baseline inmt-fr-en --rank 2',
      'toy.jsonl t.fr t.en --baseline inmt-fr-en',
    ].map((words) => metricsOf(words)),
  );
  expect(forth).toMatchObject({ ...scoresOf(neural), ...scoresOf(texts, '_baseline'), wpa: expect.any(Number) });
  expect(forth.chrf_p_value).toBeLessThan(0.1);
  expect(back).toMatchObject({ ...scoresOf(texts), ...scoresOf(neural, '_baseline'), accuracy: expect.any(Number) });
  expect(back).toMatchObject(fromFile);
});

test('a sample is compared on its own lines, and a model does not differ from its output', async () => {
  const options = { sample: 2, simulate: false };
  const metrics = await evaluate('inmt-fr-en', [source, references], { baseline: lineSource('own', neural), options });
  expect(metrics).toMatchObject({
    sentences: 2,
    bleu_baseline: metrics.bleu,
    chrf_baseline: metrics.chrf,
    bleu_p_value: 1,
  });
});

test.each([
  ['smt-es-en', ['Tom tiene un gato muy grande.', 'Mañana no voy a la escuela.']],
  ['simul-de-en', ['Tom hat eine sehr große Katze.', 'Ich gehe morgen nicht zur Schule.']],
])('%s is compared with a file, on the translations that it scores alone', async (name, sources) => {
  const corpora = [lineSource('a', sources), lineSource('b', ENGLISH.slice(0, 2))];
  const [alone, beside] = [await evaluate(name, corpora), await evaluate(name, corpora, { baseline: corpora[1] })];
  expect(beside).toMatchObject({ ...alone, bleu_baseline: expect.closeTo(100), mwer_baseline: 0 });
});

test('models that do not translate are set side by side', async () => {
  const text = lineSource('text', ['Wir haben den Antrag gestern im Ausschuss gelesen.']);
  const [alone, both] = [await evaluate('verb-de', [text]), await evaluate('verb-de', [text], { baseline: 'verb-de' })];
  expect(both).toEqual(
    Object.fromEntries(
      Object.entries(alone).flatMap(([name, value]) => [
        [name, value],
        [`${name}_baseline`, value],
      ]),
    ),
  );
});

test('Japanese is scored by characters, with or without being named', async () => {
  const [own, right] = ['駅で友人を待った。', '駅で友達を待った。'].map((text) => lineSource('ja', [text]));
  const metrics = await evaluate(own, [right]);
  expect(metrics.bleu).toBeGreaterThan(40);
  expect(await evaluate(own, [right], { language: 'en-ja' })).toEqual(metrics);
});

test('a reference in the place of the source gets a warning', async () => {
  const events = [];
  await evaluate(mine, [references, references], { log: ({ event }) => events.push(event) });
  await evaluate(mine, [source, references], { log: ({ event }) => events.push(event) });
  expect(events.filter((event) => event === 'source-like-reference')).toHaveLength(1);
});

test.each([
  [lineSource('short', MINE.slice(1)), [references], {}, /short has 4 translations, but the test set has 5/],
  ['inmt-fr-en', [source, references], { baseline: lineSource('long', [...MINE, 'More']) }, /long has 6/],
  [
    lineSource(
      'wide',
      MINE.map((text) => `a\tb${text}`),
    ),
    [references],
    {},
    /several columns/,
  ],
  [lineSource('shard', ['{"line": 2, "candidates": []}']), [references], {}, /no result for line 1/],
  [mine, [lineSource('t.tsv', ['Oui\tYes'])], {}, /--language/],
  [mine, [lineSource('t.en', ENGLISH), lineSource('t.fr', FRENCH)], { language: 'fr-en' }, /wrong order/],
  [mine, [references], { baseline: 'inmt-fr-en' }, /needs the source/],
  [mine, [source, references], { baseline: 'verb-de' }, /only with a translator/],
  ['verb-de', [source], { baseline: mine }, /Only a translator/],
  ['inmt-fr-en', [source, references], { baseline: 'smt-es-en' }, /fr-en cannot be compared with one for es-en/],
])('what cannot be compared is refused: %#', async (system, corpora, options, message) => {
  await expect(evaluate(system, corpora, options)).rejects.toThrow(message);
});
