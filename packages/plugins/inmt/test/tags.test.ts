// Models with interleaved tags, with a dictionary for a tagger. The oracle is the training network, asked about every tag in turn.

import { fileURLToPath } from 'node:url';
import { logSoftmax, Parameters, parseOptions, Transformer } from '@foreword/core';
import { conformanceChecks, differencesBetween } from '@foreword/core/conformance';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import inmt from '../src/index.ts';
import { readSpecification, sourceIds } from '../src/settings.ts';
import { parseTags, reworded, spellOut, tagSubwords } from '../src/tags/labels.ts';
import { encodeTagged } from '../src/tags/training.ts';
import { importFolder } from './checkpoints.ts';
import {
  ADV,
  data,
  files,
  IV,
  labelOf,
  loadDependency,
  NP,
  pairs,
  TV,
  tagged,
  tests,
  text,
  trainPlain,
  trainTagged,
} from './tagged-toy.ts';
import { corpusOf, evaluate, filesOf, open, trainToy } from './toy.ts';

const gpu = await testGpu();
const model = await trainTagged(gpu);
const specification = readSpecification(model);
const { target, network, tags } = specification;

const openAs = (tagging, options = {}) => open(gpu, model, { tagging, ...options }, { loadDependency });
const predictors = Object.fromEntries(
  await Promise.all(['inherit', 'tagger', 'posterior'].map(async (way) => [way, await openAs(way)])),
);
const complete = async (predictor, prefix) => (await predictor.predict([{ text, prefix }]))[0].candidates[0];
const prefixesOf = (whole) => Array.from({ length: whole.length + 1 }, (_, end) => whole.slice(0, end));
afterEach(() => vi.restoreAllMocks());

describe('labels', () => {
  const parsed = (sentence, line) => parseTags(sentence, line, 'en', 'Line 1');
  const tagsIn = ({ words }) => words.map(({ tag }) => tag).join(' ');

  test('each subword inherits the tag of its word', () => {
    const { tokens, tags: names } = tagSubwords(target, parsed('She rarely sleeps.', 'a b c d'));
    const spelt = (tag) => target.decode(tokens.filter((_, i) => names[i] === tag));
    expect(tokens.length).toBeGreaterThan(4);
    expect([...'abcd'].map(spelt)).toEqual(['She', 'rarely', 'sleeps', '.']);
    expect(tagsIn(spellOut(target, tokens, names))).toBe('a b c d');
  });

  test('a line of tags follows the spaces or the treebank words, and anything else is refused', () => {
    expect(parsed("I can't.", 'a b').words.at(-1).text).toBe("can't.");
    expect(parsed("I can't.", ' a\tb  c d ').words.map((word) => word.text)).toEqual(['I', 'ca', "n't", '.']);
    expect(() => parsed("I can't.", 'a b c')).toThrow('Line 1 has 3 tags, but its text has 4 words, or 2');
    expect(() => parsed('One', JSON.stringify(labelOf('Two')))).toThrow('another text');
    expect(() => parsed('One', '{"line": 1, "error": "x"}')).toThrow("not a tagger's result");
  });

  test('a tag may follow its word, and the text itself is no line of tags', () => {
    for (const mark of '/|_') {
      const line = ['Zoé np', 'sees (s\\np)/np', 'and/or conj', '. .'].map((pair) => pair.replace(' ', mark)).join(' ');
      expect(tagsIn(parsed('Zoe\u0301 sees and/or .', line))).toBe('np (s\\np)/np conj .');
    }
    expect(tagsIn(parsed('. , .', '. , .'))).toBe('. , .');
    expect(() => parsed('She sees them.', 'She sees them.')).toThrow('Line 1 repeats its text');
  });

  test('a target of invisible marks alone, which has no word, still alternates with tags', () => {
    const pair = ['Tom dort.', '\u200e'];
    const example = encodeTagged(specification, pair, { text: pair[1], words: [] });
    expect(example.target.length).toBeGreaterThan(1);
    expect(example.tags.map((id) => tags.ids.includes(id))).toEqual(example.target.slice(1).map(() => true));
  });

  test('words keep their tags when others are swapped, added or dropped', () => {
    const original = parsed('Tom saw https://a.org/b today.', 'a b c d e');
    expect(tagsIn(reworded(original, 'Zed saw ① today.', 'en'))).toBe('a b c d e');
    expect(tagsIn(reworded(original, 'Tom ② saw ① today', 'en'))).toMatch(/^a . b . d$/);
  });
});

describe('training', () => {
  const BRIEF = { epochs: 2, batchTokens: 60, copyRate: 0.9 };
  const INTERLEAVED = { tagger: 'x', tagMode: 'interleaved' };

  test('takes as many updates as a plain model, with the same subwords, and pins its tagger', async () => {
    const [plain, withTags] = [[], []];
    const base = await trainToy(gpu, BRIEF, { ...data, log: (entry) => plain.push(entry.step) });
    const own = await trainToy(
      gpu,
      { ...BRIEF, ...INTERLEAVED },
      { ...data, log: (entry) => withTags.push(entry.step) },
    );
    expect(Math.max(...plain.filter(Boolean))).toBeGreaterThan(4);
    expect(withTags).toEqual(plain);
    expect(own.files).toEqual(base.files);
    expect(own.info.dependencies).toEqual({ x: { tagSet: 'other' } });
  });

  test("tag files, plain or a tagger's JSON Lines, give the same weights as the tagger", async () => {
    const lines = pairs.map(([, english], i) => {
      const result = labelOf(english);
      return i % 2 ? JSON.stringify(result) : result.tokens.map(({ tag }) => tag).join(' ');
    });
    const three = [...files, corpusOf(lines)];
    const fromFiles = await trainToy(gpu, { ...BRIEF, tagFiles: true }, { train: three, dev: three });
    expect(fromFiles.weights).toEqual((await trainToy(gpu, { ...BRIEF, tagger: 'x' }, data)).weights);
    await expect(open(gpu, fromFiles, { tagging: 'tagger' })).rejects.toThrow('no tagger');
    await expect(trainToy(gpu, BRIEF, { ...data, init: fromFiles })).rejects.toThrow('has tags');
    await expect(trainToy(gpu, { tagFiles: true }, data)).rejects.toThrow('in threes');
  });

  test('an imported model grows by the tags, and alternates even untrained', async () => {
    const folder = fileURLToPath(new URL('fixtures/import/marian-separate', import.meta.url));
    const init = await importFolder(folder, { language: 'fr-en', sourcePrefix: '' });
    const few = filesOf([['Il dort.', 'He sleeps.']]);
    const options = { ...INTERLEAVED, epochs: 1, learningRate: 1e-12 };
    const grown = await trainToy(gpu, options, { init, train: few, dev: few, loadDependency });
    const [before, after] = [init, grown].map(({ weights }) => weights.get('embedding.weight'));
    expect(after.shape[0]).toBe(before.shape[0] + 5);
    expect(before.data.every((value, i) => Math.abs(value - after.data[i]) < 1e-9)).toBe(true);

    const predictor = await open(gpu, grown, { beam: 2, verbatim: false });
    for (const { candidates } of await predictor.predict([{ text: 'Il' }, { text: 'Il', prefix: 'He s' }])) {
      expect(candidates[0].tokens.filter(({ tag }) => !tags.names.includes(tag))).toEqual([]);
    }
    predictor.dispose();
  });
});

test('tags are in the tokens and in their own format, and never in the text', async () => {
  const [result] = await predictors.posterior.predict([{ text }]);
  expect(result.candidates[0].text).toBe('She sees them.');
  expect(inmt.formats.tagged.format(result, 1)).toBe(`She/${NP} sees/${TV} them/${NP} ./.`);
});

describe('a corrected word', () => {
  test('inherits the tag of the word that it replaces', async () => {
    expect((await complete(predictors.inherit, 'She often ')).tokens[1].tag).toBe(TV);
  });

  test('is tagged again with the unchecked suffix, at each correction', async () => {
    tagged.length = 0;
    const { tokens } = await complete(predictors.tagger, 'She often looks ');
    expect(tagged).toEqual(['She often them.', 'She often looks them.']);
    expect(tokens.slice(0, 3).map(({ tag }) => tag)).toEqual([NP, ADV, IV]);
  });

  test("gets the posterior's best tag, and the next word's probability is a sum over tags", async () => {
    const trainer = new Transformer(new Parameters(gpu, model.weights), network);
    /** For each tag, the log-probabilities of the tag and of the word's subwords after it. */
    async function joints(before, word) {
      const subwords = target.encode(word);
      const targets = tags.ids.map((tag) => [...before, ...subwords.flatMap((id) => [tag, id])]);
      const source = sourceIds(specification, text);
      const all = await gpu.scope(() =>
        logSoftmax(trainer.logits(targets.map((ids) => ({ source, target: ids })))).read(),
      );
      return targets.map((ids, t) => {
        const scores = ids.map((id, at) => all[(t * ids.length + at) * network.targetVocabulary + id]);
        const own = scores.slice(before.length);
        return { tag: tags.names[t], prior: own[0], word: own.filter((_, i) => i % 2).reduce((a, b) => a + b) };
      });
    }
    const before = [tags.idOf(NP), ...target.encode('She')];
    for (const word of ['often', 'rarely', 'looks', 'sleeps', 'Tom']) {
      const [best] = (await joints(before, word)).sort((a, b) => b.prior + b.word - a.prior - a.word);
      expect((await complete(predictors.posterior, `She ${word} `)).tokens[1].tag).toBe(best.tag);
    }
    expect((await complete(predictors.posterior, 'She often ')).text).toBe('She often watches them.');

    // Three tags are likely after "She". Tags that are not summed hold a few percent.
    for (const word of ['sees', 'often', 'looks']) {
      const all = await joints(before, word);
      const total = (term) => all.reduce((sum, joint) => sum + Math.exp(term(joint)), 0);
      const { score } = (await complete(predictors.posterior, `She ${word} `)).tokens[1];
      expect(Math.exp(score)).toBeCloseTo(total(({ prior, word }) => prior + word) / total(({ prior }) => prior), 1);
    }
  });
});

describe.each(['inherit', 'tagger', 'posterior'])('a stream, by %s', (way) => {
  test('equals a batch while a translator types, deletes and types again', async () => {
    const inputs = [...prefixesOf('She often looks, T').slice(8), 'She rar', 'She rarely ', 'Tom ', 'She o'].map(
      (prefix) => ({ text, prefix }),
    );
    const expected = await predictors[way].predict(inputs);
    const stream = predictors[way].stream();
    for (const [i, input] of inputs.entries()) {
      const result = await stream.update(input);
      expect(differencesBetween(result, expected[i])).toEqual([]);
      expect(inmt.formats.tagged.format(result)).toBe(inmt.formats.tagged.format(expected[i]));
    }
    stream.dispose();
  });

  test('does no GPU work while the suggestion is typed', async () => {
    const stream = predictors[way].stream();
    const start = 'She often ';
    const [suggestion] = (await stream.update({ text, prefix: start })).candidates;
    const run = vi.spyOn(gpu, 'run');
    for (const prefix of prefixesOf(suggestion.text).slice(start.length)) {
      expect((await stream.update({ text, prefix })).candidates[0].text).toBe(suggestion.text);
    }
    expect(run).not.toHaveBeenCalled();
    stream.dispose();
  });
});

const inputs = [{ text: 'Tom dort.' }, { text, prefix: 'She o' }];
// The tests above cover streams, and the plain model's tests the checks that take long.
const brief = conformanceChecks.filter(({ name }) => /well formed|awkward|abort|dispose/.test(name));
test.each(brief)('conforms: $name', ({ run }) => run({ gpu, inputs, load: () => openAs('posterior', { beam: 1 }) }));

describe('evaluation', async () => {
  const plain = await trainPlain(gpu);
  const wrongTags = async (tagging) => (await evaluate(gpu, model, tests, { tagging }, { loadDependency })).wrong_tags;

  test('counts the corrected words that get a wrong tag', async () => {
    // "often" and "looks" both replace a transitive verb.
    expect(await wrongTags('inherit')).toBeGreaterThan(50);
    for (const way of ['tagger', 'posterior', 'oracle']) expect(await wrongTags(way)).toBe(0);
  });

  test('oracles are for evaluation only, and a plain model has no way of tagging', async () => {
    expect(() => parseOptions(inmt.options.load, { tagging: 'oracle' })).toThrow('not valid');
    await expect(open(gpu, plain, { tagging: 'inherit' })).rejects.toThrow('has no tags');
  });
});
