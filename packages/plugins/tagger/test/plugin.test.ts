import { InputError, ModelError } from '@foreword/core';
import { conformanceChecks } from '@foreword/core/conformance';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import tagger, { asTagger } from '../src/index.ts';
import { corpusOf, toyContext, toyTreebank, trainToy } from './toy-model.ts';

const gpu = await testGpu();
const open = async (model, options = {}) => asTagger(await tagger.load(toyContext(gpu, { model, options })));
const score = (model, text, options = {}) =>
  tagger.evaluate(toyContext(gpu, { model, options, corpora: [corpusOf(text)] }));
const inputs = [{ text: 'The cooks paint. She cooks a drink' }, { text: 'She paints a plant' }];

async function tagged(model, text, options = {}) {
  const predictor = await open(model, options);
  return (await predictor.predict([{ text }]).finally(predictor.dispose))[0];
}

let model;
let predictor;
beforeAll(async () => {
  model = await trainToy(gpu, { layers: 2 });
  predictor = await open(model);
  return () => predictor.dispose();
});

test.each(conformanceChecks)('conforms: $name', ({ run }) => run({ gpu, inputs, load: () => open(model) }));

test('the context decides the tag and the features', async () => {
  const [{ candidates, tokens }] = await predictor.predict(inputs);
  expect(candidates).toHaveLength(1);
  expect(candidates[0].text).toBe('The/DET cooks/NOUN paint/VERB ./PUNCT She/PRON cooks/VERB a/DET drink/NOUN');
  expect(candidates[0].score).toBeCloseTo(tokens.reduce((sum, token) => sum + token.score, 0));
  expect(tokens[1]).toMatchObject({ start: 4, end: 9, lemma: 'cook', features: 'Number=Plur' });
  expect(tokens[5]).toMatchObject({ start: 21, end: 26, lemma: 'cook', features: 'Person=3' });
});

test('a contraction is tagged as its first word, and an unseen word gets a lemma', async () => {
  expect((await tagged(model, 'wanna')).tokens).toMatchObject([{ tag: 'VERB', lemma: 'want' }]);
  expect((await tagged(model, 'She prants a cook')).tokens[1]).toMatchObject({ tag: 'VERB', lemma: 'prant' });
});

test("the caller's own words are kept", async () => {
  const { tokens } = await tagged(model, "She  can't. A-b", { tokenised: true });
  expect(tokens.map(({ text }) => text)).toEqual(['She', "can't.", 'A-b']);
  const sentences = await predictor.tagWords([['She', 'walks', 'a', 'cook'], [], ['The', 'walks']]);
  expect(sentences.map((words) => words.map(({ tag }) => tag).join())).toEqual(['PRON,VERB,DET,NOUN', '', 'DET,NOUN']);
});

test('a long line is tagged whole, and only an overlong sentence is refused', async () => {
  expect((await tagged(model, 'The cooks paint. '.repeat(1100))).tokens).toHaveLength(4400);
  expect((await tagged(model, 'a'.repeat(50_000))).tokens).toHaveLength(1);
  await expect(predictor.predict([{ text: 'a '.repeat(2001) }])).rejects.toThrow(InputError);
});

test('a stream reads only the sentence that changed', async () => {
  const stream = predictor.stream();
  const run = vi.spyOn(gpu, 'run');
  const dispatches = async (text) => {
    run.mockClear();
    await stream.update({ text });
    return run.mock.calls.length;
  };
  const alone = await dispatches('She paints');
  await dispatches('The cooks paint a plant a print. She');
  expect(await dispatches('The cooks paint a plant a print. She paints')).toBe(alone);
  run.mockRestore();
});

test('eval counts what is right', async () => {
  expect(await score(model, toyTreebank)).toMatchObject({ accuracy: 100, lemma_accuracy: 100, count: 348 });
  const gold = 'She\tPRON\nwalks\tNOUN\na\tDET\ncook\tNEW\n\nThe\tDET\nwalks\tNOUN\ncook\tVERB\n.\tPUNCT';
  expect(await score(model, gold)).toEqual({ accuracy: 75, sentence_accuracy: 50, tag_coverage: 87.5, count: 8 });
  await expect(score(model, toyTreebank, { column: 'xpos' })).rejects.toThrow(/no tagged word/);
});

test('what it writes can be read back', async () => {
  const [result] = await predictor.predict(inputs);
  const conllu = tagger.formats.conllu.format(result, 7);
  expect(conllu).toContain('# sent_id = 7-1\n# text = The cooks paint.\n');
  expect(conllu).toContain('3\tpaint\tpaint\tVERB\t_\t_\t_\t_\t_\tSpaceAfter=No\n');
  expect(conllu).toContain('\n\n# sent_id = 7-2\n');
  for (const text of [conllu, tagger.formats.tsv.format(result, 7)]) {
    expect(await score(model, text)).toMatchObject({ accuracy: 100, count: 8 });
  }
});

describe('training', () => {
  test('UPOS is mapped to the coarse tags of another file', async () => {
    const train = [corpusOf('Cats\tNOUN\n!\t.'), corpusOf(toyTreebank)];
    const coarse = await trainToy(gpu, { morphology: false }, { train });
    expect(await score(coarse, toyTreebank)).toMatchObject({ accuracy: expect.closeTo(100, -1), tag_coverage: 100 });
    const result = await tagged(coarse, 'The cooks paint.');
    expect(tagger.formats.conllu.format(result, 1)).toContain('4\t.\t_\tPUNCT\t.\t');
  });

  test('--follow-last outweighs a larger file that disagrees', async () => {
    const train = [corpusOf('this\tA\n\n'.repeat(60)), corpusOf('this\tB\n\n'.repeat(20))];
    const following = await trainToy(gpu, { followLast: true, batchTokens: 16, epochs: 3 }, { train });
    expect((await tagged(following, 'this')).tokens[0].tag).toBe('B');
  });

  test('the held-out tenth is not learnt from', async () => {
    const train = [corpusOf(`${'a\tA\n\n'.repeat(9)}b\tB\n`)];
    const small = await trainToy(gpu, { epochs: 1 }, { train });
    expect(small.info.scores).toEqual({ dev_accuracy: 0 });
    expect(await score(small, 'b\tB')).toMatchObject({ tag_coverage: 0 });
  });

  test('a model remembers its column', async () => {
    const numbers = await trainToy(gpu, { column: 'feats:Number', morphology: false, epochs: 2 });
    expect(await score(numbers, toyTreebank)).toMatchObject({ tag_coverage: 100 });
  });

  test('fine-tuning adds tags and keeps what was learnt', async () => {
    const corpus = corpusOf('Oh\tINTJ');
    const tuned = await trainToy(
      gpu,
      { epochs: 1, learningRate: 1e-4 },
      {
        init: model,
        language: 'en-GB',
        train: [corpus],
        dev: [corpus],
      },
    );
    expect(await score(tuned, 'Oh\tINTJ')).toMatchObject({ tag_coverage: 100 });
    expect(await score(tuned, toyTreebank)).toMatchObject({ accuracy: 100 });
  });

  test('data without tags is refused', async () => {
    await expect(trainToy(gpu, { column: 'deprel' })).rejects.toThrow(/sample has no tagged word/);
    await expect(trainToy(gpu, {}, { train: [corpusOf('a\tA')] })).rejects.toThrow(/--dev/);
  });
});

test('a model that does not fit is refused, and holds no memory', async () => {
  const before = gpu.liveBytes;
  for (const damage of [
    { info: { ...model.info, architecture: 'tagger-bigru.v9' } },
    { info: { ...model.info, settings: { ...model.info.settings, hiddenSize: 32 } } },
    { files: new Map() },
  ]) {
    await expect(open({ ...model, ...damage })).rejects.toThrow(ModelError);
  }
  expect(gpu.liveBytes).toBe(before);
});
