// Tags from heads, and interleaved tags of prefixes. tags.test.ts has the paper's own interleaving.

import { conformanceChecks, differencesBetween } from '@foreword/core/conformance';
import { describe, expect, test, vi } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import inmt from '../src/index.ts';
import { label } from '../src/tags/labels.ts';
import {
  ADV,
  addHeads,
  data,
  IV,
  labelOf,
  loadDependency,
  NP,
  TV,
  tests,
  text,
  trainPlain,
  trainTagged,
} from './tagged-toy.ts';
import { evaluate, open, trainToy } from './toy.ts';

const gpu = await testGpu();
const inputs = [{ text }, { text: 'Tom dort.' }, { text, prefix: 'She o' }, { text, prefix: 'She rarely ' }];
const tagsOf = ({ candidates }) => candidates[0].tokens.map(({ tag }) => tag);

/** A batch's results, which a stream must give too. */
async function predict(model, options = {}, fields = { loadDependency }) {
  const predictor = await open(gpu, model, options, fields);
  const results = await predictor.predict(inputs);
  const stream = predictor.stream();
  for (const [i, input] of inputs.entries()) {
    const result = await stream.update(input);
    expect([differencesBetween(result, results[i]), tagsOf(result)]).toEqual([[], tagsOf(results[i])]);
  }
  stream.dispose();
  predictor.dispose();
  return results;
}

describe('heads', async () => {
  const plain = await trainPlain(gpu);
  const model = await addHeads(gpu, plain);
  const TAGS = [
    [NP, TV, NP, '.'],
    [NP, IV, '.'],
    [NP, ADV, TV, NP, '.'],
    [NP, ADV, IV, '.'],
  ];

  test('are the default, learn along with a new network, and survive fine-tuning', async () => {
    const joint = await trainTagged(gpu, { epochs: 50 });
    expect(joint.info.settings).toMatchObject({ tagMode: 'heads', network: plain.info.settings.network });
    expect((await predict(joint)).map(tagsOf)).toEqual(TAGS);
    const tuned = await trainToy(gpu, { epochs: 1, learningRate: 1e-4 }, { ...data, init: joint });
    expect((await predict(tuned)).map(tagsOf)).toEqual(TAGS);
  });

  test.each([undefined, 'tagger'])('trained alone, add tags and change nothing else (tagging: %s)', async (tagging) => {
    expect(model.weights).toEqual(plain.weights);
    const results = await predict(model, { tagging });
    expect(results.map(tagsOf)).toEqual(TAGS);
    for (const token of results.flatMap(({ candidates }) => candidates[0].tokens)) delete token.tag;
    expect(results).toEqual(await predict(plain));
  });

  test('do no GPU work while the suggestion is typed', async () => {
    const predictor = await open(gpu, model);
    const stream = predictor.stream();
    const tagged = inmt.formats.tagged.format(await stream.update({ text, prefix: 'She often ' }));
    const run = vi.spyOn(gpu, 'run');
    expect(inmt.formats.tagged.format(await stream.update({ text, prefix: 'She often watches t' }))).toBe(tagged);
    expect(run).not.toHaveBeenCalled();
    run.mockRestore();
    stream.dispose();
    predictor.dispose();
  });

  test('are scored on all words and on corrected ones, and have no oracle', async () => {
    const scores = (options) => evaluate(gpu, model, tests, options, { loadDependency });
    expect(await scores({})).toMatchObject({ tag_accuracy: 100, wrong_tags: 0 });
    await expect(scores({ tagging: 'oracle' })).rejects.toThrow('reads no tags');
  });

  test.each([
    [{ tagMode: 'prefix' }, undefined, '--tag-mode needs tags'],
    [{ tagsOnly: true }, plain, '--tags-only needs tags'],
    [{ tagsOnly: true, tagger: 'x' }, undefined, 'with --init'],
    [{ tagMode: 'interleaved' }, model, 'cannot become interleaved'],
  ])('training refuses %o', (options, init, message) =>
    expect(trainToy(gpu, options, { ...data, init })).rejects.toThrow(message),
  );

  const brief = conformanceChecks.filter(({ name }) => /well formed|awkward|abort|dispose/.test(name));
  test.each(brief)('conform: $name', ({ run }) => run({ gpu, inputs, load: () => open(gpu, model, { beam: 1 }) }));
});

describe('prefix tags', async () => {
  // A transitive verb looks intransitive until its object comes.
  const tagger = {
    ...(await loadDependency()),
    tagWords: async (prefixes) =>
      prefixes.map((words) => labelOf(words.join(' ')).tokens.map(({ tag }) => ({ tag: tag === TV ? IV : tag }))),
  };
  const fields = { loadDependency: async () => tagger };

  test('come from the sentence up to each word', async () => {
    const tagWords = vi.fn(tagger.tagWords);
    const labels = await label({ ...tagger, tagWords }, ['She sees them', '', 'Tom'], undefined, 'prefix');
    expect(tagWords.mock.calls[0][0].map((words) => words.join(' '))).toEqual([
      'She',
      'She sees',
      'She sees them',
      'Tom',
    ]);
    expect(labels.map(({ words }) => words.map(({ tag }) => tag))).toEqual([[NP, IV, NP], [], [NP]]);
  });

  test('are what the model learns, and what typed words get', async () => {
    const model = await trainTagged(gpu, { tagMode: 'prefix' }, fields);
    for (const tagging of ['posterior', 'tagger']) {
      const [whole, , , corrected] = await predict(model, { tagging }, fields);
      expect([whole, corrected].map(tagsOf)).toEqual([
        [NP, IV, NP, '.'],
        [NP, ADV, IV, '.'],
      ]);
    }
  });
});
