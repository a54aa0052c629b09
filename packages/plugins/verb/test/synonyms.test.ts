// Lists of synonyms, groups in results, and the loss of equations 7 and 8 against a float64 twin.

import { differentiate } from '@foreword/core';
import { expect, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import { groupSynonyms, readSynonyms } from '../src/text/synonyms.ts';
import { verbLoss } from '../src/train/losses.ts';
import { corpusOf } from './corpus.ts';

const read = async (lines: string[], verbs: string[], language = 'xx') =>
  (await readSynonyms(corpusOf(lines), verbs, language)).map((set) =>
    set
      .toSorted()
      .map((verb) => verbs[verb])
      .join(' '),
  );

test('OpenThesaurus joins inflected verbs by their infinitives, and not through a third verb', async () => {
  const lines = ['# tun;gehen', '(etwas) machen;tun (ugs., selten);sehen, gehen', 'machen;schaffen', 'Gehen;Tun'];
  expect(await read(lines, ['gemacht', 'tun', 'schafft', 'gehen', 'ging'], 'de')).toEqual([
    ...['gemacht tun schafft', 'gemacht tun', 'gemacht schafft'],
    ...['gehen ging', 'gehen ging'],
  ]);
});

test.each([
  [
    'Sudachi',
    [
      '000001,1,0,1,0,0,0,(),建設,,',
      '000001,2,0,2,0,0,0,(),建てる,,',
      '000001,2,2,3,0,0,0,(),見る,,',
      '',
      '000002,2,0,1,0,0,0,(),見る,,',
    ],
  ],
  ['Wordnet', ['00000001-v\tjpn:lemma\t建設する', '00000001-v\tjpn:lemma\t建てる', '00000001-n\tjpn:lemma\t見る']],
  ['commas', ['建設する, 建てる']],
  ['lines that end in CR', ['建設する;建てる\r見る;眺める']],
  ['Japanese commas', ['建設する、建てる']],
  ['tabs', ['"建設する"\t"建てる"\t']],
])('reads a list in the form of %s', async (_, lines) => {
  expect(await read(lines, ['建設する', '建てる', '見る'], 'ja')).toEqual([
    '建設する 建てる',
    '建設する 建てる',
    '見る',
  ]);
});

test('a list that joins nothing is refused', async () => {
  await expect(read(['a b'], ['a', 'b'])).rejects.toThrow('makes no two of');
});

test('groups sum their probabilities, and no verb is in two', () => {
  const groups = groupSynonyms(Float32Array.from([0.3, 0.25, 0.15, 0.1, 0.1, 0.1], Math.log), [
    [0],
    [1, 2],
    [1, 2, 3],
    [2, 3],
  ]);
  expect(groups.map(({ members, score }) => [members, Math.exp(score)])).toEqual([
    [[1, 2], expect.closeTo(0.4)],
    [[0], expect.closeTo(0.3)],
    [[3], expect.closeTo(0.1)],
  ]);
});

test('the loss is that of the likeliest synonym', async () => {
  const gpu = await testGpu();
  const rows = [
    [0.1, 2, 1, 3],
    [2, 0.5, 4, -1],
    [1, 2, 3, 0],
  ];
  const [labels, targets, weights] = [
    [0, 1, 3],
    [1, 0, 3],
    [1, 0.5, 2],
  ];
  const [losses, gradient] = await gpu.scope(() => {
    const logits = gpu.upload(Float32Array.from(rows.flat()), [3, 4]);
    const loss = () =>
      verbLoss(logits, Uint32Array.from(labels), Float32Array.from(weights), [
        [0, 1],
        [0, 1],
      ]);
    const { value, gradients } = differentiate([logits], loss);
    return Promise.all([value.read(), gradients[0].read()]);
  });
  for (const [row, logits] of rows.entries()) {
    const total = logits.reduce((sum, logit) => sum + Math.exp(logit), 0);
    expect(losses[row]).toBeCloseTo(weights[row] * (Math.log(total) - logits[targets[row]]), 4);
    for (const [column, logit] of logits.entries()) {
      expect(gradient[4 * row + column]).toBeCloseTo(
        weights[row] * (Math.exp(logit) / total - Number(column === targets[row])),
        4,
      );
    }
  }
});
