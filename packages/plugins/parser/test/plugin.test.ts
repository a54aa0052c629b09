import { InputError, ModelError, parseOptions } from '@foreword/core';
import { conformanceChecks } from '@foreword/core/conformance';
import { readBunsetsu } from '@foreword/text';
import { beforeAll, describe, expect, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import parser from '../src/index.ts';
import { corpusOf, lattice, open, toyContext, toyTreebank, trainToy } from './toy-model.ts';

const gpu = await testGpu();
const inputs = [{ text: '姉がパンを食べた。弟は家の' }, { text: '母は水を' }];
const score = (text, options = {}) =>
  parser.evaluate(
    toyContext(gpu, { model, options: parseOptions(parser.options.evaluate, options), corpora: [corpusOf(text)] }),
  );
const parse = async (text, complete?) => (await predictor.predict([{ text, complete }]))[0];
const headsOf = ({ chunks }) => chunks.map(({ head }) => head);
const shown = ({ chunks }) => chunks.map(({ text, head }) => `${text}>${head}`).join(' ');

let model;
let predictor;
beforeAll(async () => {
  model = await trainToy(gpu);
  predictor = await open(gpu, model);
  return () => predictor.dispose();
});

test.each(conformanceChecks)('conforms: $name', ({ run }) => run({ gpu, inputs, load: () => open(gpu, model) }));

describe('parsing', () => {
  test('a finished sentence has one root, and chunks can start inside a dictionary word', async () => {
    const result = await parse('ポチという姉が水を飲んだ。');
    expect(shown(result)).toBe('ポチと>1 いう>2 姉が>4 水を>4 飲んだ。>-1');
    expect(result).toMatchObject({ candidates: [], anticipated: [] });
  });

  test('chunks share a head to come, or have their own', async () => {
    const shared = await parse('姉は家の部屋を');
    expect(shown(shared)).toBe('姉は>3 家の>2 部屋を>3');
    expect(shared.anticipated).toEqual([{ candidates: shared.candidates }]);
    expect(shared.response.text).toBe('掃除する');
    expect(shown(await parse('姉は駅で白い'))).toBe('姉は>4 駅で>4 白い>3');
  });

  test('a response is offered only when confident, and probabilities add up to at most 1', async () => {
    const strict = await open(gpu, model, { confidence: 0.6 });
    const results = await strict.predict([{ text: '姉が' }, { text: '姉が水を' }], { top: 50 }).finally(strict.dispose);
    expect(results.map(({ response }) => response?.text)).toEqual([undefined, '飲む']);
    const total = results[0].candidates.reduce((sum, { score }) => sum + Math.exp(score), 0);
    expect(total).toBeGreaterThan(0.5);
    expect(total).toBeLessThanOrEqual(1);
  });

  test('a prefix may end inside a chunk, and `complete` overrules the punctuation', async () => {
    expect(shown(await parse('姉は家の手'))).toMatch(/^姉は>\d 家の>2 手>3$/);
    expect(headsOf(await parse('姉が水を飲んだ', true))).toEqual([2, 2, -1]);
    expect((await parse('姉が水を飲んだ。', false)).anticipated).not.toEqual([]);
  });

  test('each sentence has its root, but a stop in a quotation ends nothing', async () => {
    expect(headsOf(await parse('姉が水を飲んだ。 弟がパンを'))).toEqual([2, 2, -1, 5, 5]);
    const roots = async (text) => headsOf(await parse(text)).filter((head) => head < 0).length;
    expect(await roots('母は「寒い。帰ろう」と言った。')).toBe(1);
    expect(await roots('母は「寒い。帰ろう')).toBe(0);
    expect(await roots('母は「寒い。')).toBe(0);
  });

  test('spaces, widths, decomposed kana and readings change nothing', async () => {
    const clean = await parse('姉がパンを');
    for (const text of [' 姉が  ﾊﾟﾝを\u3000', '姉がパンを'.normalize('NFD'), '姉（あね）がパンを']) {
      const result = await parse(text);
      expect(result.chunks.map((chunk) => chunk.text).join('')).toBe(text);
      expect([headsOf(result), result.candidates]).toEqual([headsOf(clean), clean.candidates]);
    }
  });

  test('prefixes end with chunks, and only an overlong sentence is refused', async () => {
    expect(predictor.prefixes('姉が水を飲んだ。')).toEqual(['姉が', '姉が水を', '姉が水を飲んだ。']);
    await expect(parse('雨が降り、'.repeat(4000))).rejects.toThrow(InputError);
    expect(() => predictor.prefixes('姉が水を'.repeat(150))).toThrow('300 chunks, and the limit is 200');
    expect((await parse('姉が水を飲んだ。'.repeat(600))).chunks).toHaveLength(1800);
  });
});

describe('formats', () => {
  test.each(['knp', 'cabocha', 'conllu'])('%s reads back as the result', async (format) => {
    const result = await parse('#猫 と * を書く。🍙を𠮷田さんがｃａｆｅで');
    const trees = [];
    for await (const tree of readBunsetsu(corpusOf(parser.formats[format].format(result, 1)))) trees.push(tree);
    const [first, second] = trees;
    const shifted = second.map(({ text, head }) => ({ text, head: first.length + head }));
    expect([...first, ...shifted]).toEqual(result.chunks);
  });

  test('text is one line, and arcs are drawn to the head to come', async () => {
    const [result] = await predictor.predict([{ text: '姉は家の\r水を' }], { top: 1 });
    const write = (format) => parser.formats[format].format(result, 1).replace(/[\d.]+%/, 'P');
    expect(write('text')).toBe('0:姉は→3\t1:家の→2\t2:水を→3\t3:〈飲む P〉');
    expect(write('arcs')).toBe('姉は─────┐\n  家の─┐ │\n    水を─┤\n  〈飲む〉  飲む P\n');
    expect(write('response')).toBe('飲む');
  });

  test('convert-trees keeps the gold tree', async () => {
    const context = toyContext(gpu, { options: { to: 'knp' }, corpora: [corpusOf(lattice('猫と>1 いう>-1'))] });
    const { value } = await parser.commands['convert-trees'].run(context).next();
    expect(value).toMatch(/^# S-ID:1\n\* 1D\n\+ 1D\n猫 ねこ 猫 名詞 .*\nと .*\n\* -1D\n\+ -1D\nいう /);
  });
});

describe('evaluation', () => {
  test('trees', async () => {
    const metrics = await score(toyTreebank);
    expect(metrics).toMatchObject({ chunk_f1: 100, head_accuracy: 100, seen_f1: 100, revised_arcs: 0, sentences: 64 });
    // Until the object is heard, four words are equally likely.
    expect(metrics.word_f1_top1).toBeGreaterThan(50);
    expect(metrics.word_f1_top1).toBeLessThan(75);
    expect(metrics.word_f1_top5).toBeGreaterThan(95);
  });

  test("responses, beside another system's continuations", async () => {
    const continuations = corpusOf('家で飲んだ\n歩いた\t掃除します\n\n');
    const metrics = await score('姉が水を\t飲んだんですね\n弟が部屋を\tきれいに掃除した\n母が水を\tこぼした\n', {
      continuations,
    });
    expect(metrics).toMatchObject({ responses: 3, offered: 100, continuation_precision_top5: 200 / 3 });
    expect(metrics).toMatchObject({ response_recall_top1: 200 / 3, response_precision_top5: 200 / 3 });
    expect(metrics).toMatchObject({ continuation_recall_top1: 100 / 3, continuation_recall_top2: 200 / 3 });
    await expect(score('姉が 飲む', { responses: true })).rejects.toThrow('line 1: expected prefix<TAB>response');
    await expect(score('姉が\t飲む', { continuations })).rejects.toThrow('1 lines of prefixes, but sample has 4');
  });
});

describe('training', () => {
  test('raw text teaches a word that the network lacks', async () => {
    const raw = corpusOf(`${'姉が花を植えた。\n'.repeat(20)}\n${'雨'.repeat(5000)}`);
    const dev = [corpusOf(lattice('弟が>2 花を>2 植えた。>-1').repeat(20) + toyTreebank)];
    const taught = await trainToy(gpu, { raw, keepNetwork: true }, { init: model, dev });
    expect(taught.weights).toEqual(model.weights);
    const loaded = await open(gpu, taught);
    expect((await loaded.predict([{ text: '母が花を' }]).finally(loaded.dispose))[0].candidates[0].text).toBe('植える');
  });

  test('fine-tuning adds head words, and one seed gives one model', async () => {
    const train = [corpusOf(lattice('犬が>1 走った。>-1').repeat(20))];
    const tune = () => trainToy(gpu, { epochs: 1 }, { init: model, train });
    const tuned = await tune();
    expect(tuned.weights.get('words.bias').shape[0]).toBe(model.weights.get('words.bias').shape[0] + 1);
    expect((await tune()).weights.get('arc.weight')).toEqual(tuned.weights.get('arc.weight'));
  });

  test('refuses another language, data without arcs, and a damaged model', async () => {
    await expect(trainToy(gpu, {}, { language: 'de' })).rejects.toThrow('for Japanese');
    await expect(trainToy(gpu, {}, { train: [corpusOf(lattice('猫>-1'))] })).rejects.toThrow('two chunks or more');
    const before = gpu.liveBytes;
    for (const file of model.files.keys()) {
      const files = new Map([...model.files, [file, Uint8Array.of(1, 2)]]);
      await expect(open(gpu, { ...model, files })).rejects.toThrow(ModelError);
    }
    const weights = new Map([...model.weights].filter(([name]) => name !== 'use.bias'));
    await expect(open(gpu, { ...model, weights })).rejects.toThrow('no weight "use.bias"');
    expect(gpu.liveBytes).toBe(before);
  });
});
