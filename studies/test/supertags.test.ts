import { afterEach, expect, test, vi } from 'vitest';
import { testGpu } from '../../packages/core/test/gpu.ts';
import {
  addHeads,
  loadDependency,
  pairs,
  tests,
  text,
  trainPlain,
  trainTagged,
} from '../../packages/plugins/inmt/test/tagged-toy.ts';
import { corpusOf, evaluate, filesOf } from '../../packages/plugins/inmt/test/toy.ts';
import { toyContext } from '../../packages/plugins/verb/test/toy-model.ts';
import { study } from './study.ts';

const gpu = await testGpu();
const [model, plain] = [await trainTagged(gpu), await trainPlain(gpu)];
afterEach(() => vi.restoreAllMocks());

async function compare(given, more = [], tagged = model) {
  const options = { models: ['tagged'], baselines: ['plain'], timed: 1, ...given };
  const readModel = async (name) => (name === 'plain' ? plain : tagged);
  const corpora = [{ ...tests[0], name: '<b>.fr' }, tests[1], ...more];
  return (await study('compare-supertags', options, toyContext(gpu, { corpora, readModel, loadDependency }))).join(
    '\n',
  );
}

test("one command gives the paper's tables and figures, with the figures of eval", async () => {
  const { sections } = JSON.parse(await compare({ format: 'json' }));
  const titles = sections.map(({ title }) => title.split(':')[0]);
  expect(titles).toEqual(expect.arrayContaining(['Table III', 'Table IV', 'Table V', 'Figure 3', 'Figure 4']));
  const rows = Object.fromEntries(sections[1].rows.map(({ name, values }) => [name, values]));
  expect(Object.keys(rows)).toEqual(['baseline', 'inherit', 'tagger', 'posterior', 'oracle', 'oracle-next']);
  const own = await evaluate(gpu, model, tests, { baseline: plain }, { loadDependency });
  expect(rows.posterior.slice(0, 3)).toEqual([own.wpa, own.wpa - own.wpa_baseline, own.wpa_p_value]);
  expect(sections.at(-1).rows.map(({ name }) => name)).toEqual(['baseline', 'inherit', 'tagger', 'posterior']);
  // Of the three sentences, two depart from the translation at their second word.
  const figure = sections.find(({ title }) => title.startsWith('Figure 4'));
  expect(figure.rows.find(({ name }) => name === 'posterior').values).toEqual([0, 200 / 3, 0, 0, 0]);
});

test('a model with heads is compared in the ways that it has', async () => {
  const { sections } = JSON.parse(await compare({ format: 'json' }, [], await addHeads(gpu, plain)));
  const [wpa] = sections[1].rows[0].values;
  expect(sections[1].rows.map(({ name, values }) => [name, values[0]])).toEqual(
    ['baseline', 'heads', 'tagger'].map((name) => [name, wpa]),
  );
});

test('a fault in any test set is found before the first is translated', async () => {
  const run = vi.spyOn(gpu, 'run');
  await expect(compare({}, [tests[0], corpusOf(['One.'])])).rejects.toThrow('same number of lines');
  await expect(compare({}, filesOf([pairs[0], [text, 'Tom '.repeat(300)]]))).rejects.toThrow('Line 2 of sample.txt');
  const otherTags = corpusOf(['PRP VBZ PRP .', 'PRP RB VBZ PRP .', 'PRP VBZ .']);
  await expect(compare({ tagFiles: true }, [otherTags])).rejects.toThrow('such as PRP, are not among');
  expect(run).not.toHaveBeenCalled();
});

test('its page has plots and keeps names as text, and it refuses models that do not fit', async () => {
  const page = await compare({ format: 'html', ways: ['inherit'], timed: 0 });
  expect(page.match(/<svg/g)).toHaveLength(3);
  expect(page).not.toContain('<b>');
  await expect(compare({ models: ['plain'] })).rejects.toThrow('plain has no tags');
  await expect(compare({ baselines: ['plain', 'plain'] })).rejects.toThrow('each of the 1 test sets');
});

test("random tags are the tagger's own, in another order", async () => {
  const lines = pairs.map(([, target]) => target);
  const tagger = await loadDependency('supertagger-en');
  const real = (await tagger.predict(lines.map((text) => ({ text })))).map(({ tokens }) =>
    tokens.map(({ tag }) => tag),
  );
  const written = await study('random-tags', {}, toyContext(gpu, { corpora: [corpusOf(lines)], loadDependency }));
  const random = written.map((line) => JSON.parse(line).tokens.map(({ tag }) => tag));
  expect(random.map(({ length }) => length)).toEqual(real.map(({ length }) => length));
  expect(random.flat().sort()).toEqual(real.flat().sort());
  expect(random).not.toEqual(real);
});
