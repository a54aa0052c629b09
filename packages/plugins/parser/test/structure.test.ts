import { gzipSync } from 'node:zlib';
import { checkGradients, crossEntropy, ModelError, Random } from '@foreword/core';
import { loadJapaneseTokenizer } from '@foreword/text';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import { drawArcs } from '../src/arcs.ts';
import { decode } from '../src/decode.ts';
import { Scoreboard } from '../src/evaluate/scoreboard.ts';
import { asRows, joinPair } from '../src/network/kernels.ts';
import { phraseOf } from '../src/text/phrases.ts';
import { sentencesOf } from '../src/text/sentences.ts';
import { Associations } from '../src/words/associations.ts';
import { rerank, tuneReranker } from '../src/words/rerank.ts';
import { RERANKER_FEATURES, UNTUNED } from '../src/words/shortlist.ts';

/** Every assignment of heads that points rightwards, has no crossing arcs and skips no head to come. */
function structures(count, complete) {
  let all = [[]];
  for (let chunk = 0; chunk < count; chunk++) {
    const later = Array.from({ length: (complete ? count : 2 * count) - chunk - 1 }, (_, at) => chunk + 1 + at);
    const crosses = (heads, head) => heads.some((earlier) => earlier > chunk && earlier < head);
    all = all.flatMap((heads) =>
      (later.length ? later : [-1]).flatMap((h) => (crosses(heads, h) ? [] : [[...heads, h]])),
    );
  }
  return all.filter((heads) => heads.every((head) => head <= count || heads.includes(head - 1)));
}

test('decoding finds the best of all well-formed structures', () => {
  const property = fc.property(fc.integer({ min: 1, max: 6 }), fc.boolean(), fc.nat(), (count, complete, seed) => {
    const random = new Random(seed);
    const draw = (length) => Array.from({ length }, () => random.normal());
    const arcs = Array.from({ length: count }, () => draw(2 * count));
    const slots = complete ? undefined : draw(count);
    const scoreOf = (heads) =>
      heads.reduce((sum, head, chunk) => {
        if (head < count) return sum + (head < 0 ? 0 : arcs[chunk][head - chunk - 1]);
        const owner = heads.lastIndexOf(head);
        return sum + arcs[chunk][count - 1 + owner - 2 * chunk] + (owner === chunk ? slots[owner] : 0);
      }, 0);
    const best = structures(count, complete).reduce((a, b) => (scoreOf(b) > scoreOf(a) ? b : a));
    expect(decode({ arcs, slots })).toEqual(best);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("head selection's kernels have the right gradients", async () => {
  const gpu = await testGpu();
  const dependent = gpu.upload(Float32Array.of(0.5, -1, 2, 1, 0.3, -0.7), [2, 3]);
  const head = gpu.upload(Float32Array.of(1, 0.2, -0.4, -2, 0.6, 0.9), [2, 3]);
  const values = gpu.upload(Float32Array.of(0.1, 0.7, -0.3, 1), [4, 1]);
  await checkGradients([dependent, head], () => joinPair({ dependent, head }));
  await checkGradients([values], () => crossEntropy(asRows(values, [3, 1]), Uint32Array.of(1, 0)));
  for (const tensor of [dependent, head, values]) tensor.dispose();
});

test.each([
  ['書いていた。', '書く'],
  ['建設された', '建設する'],
  ['利用できます', '利用する'],
  ['一般化して', '一般化する'],
  ['研究者には、', '研究者'],
  ['高かったのである', '高い'],
  ['ことが', 'こと'],
  ['「東京駅」の', '東京駅'],
  ['……', '…'],
])('the head word of %s is %s', async (chunk, headWord) => {
  expect(phraseOf((await loadJapaneseTokenizer())(chunk)).headWord.normalize('NFKC')).toBe(headWord.normalize('NFKC'));
});

test.each([
  ['雨だ。', [true]],
  ['雨か？ 傘を', [true, false]],
  ['雨だ｡\n', [true]],
  ['値は3.', [false]],
  ['「雨だ。」', [true]],
  ['母は「雨だ。」', [false]],
  ['雨だ。「傘は。', [true, false]],
  ['1) 雨だ。', [true]],
  ['顔(^^ を見た。', [true]],
])('which sentences of %j have ended', (text, expected) => {
  expect(sentencesOf(text).map(({ complete }) => complete)).toEqual(expected);
  expect(sentencesOf(text).reduce((joined, sentence) => joined + sentence.text, '')).toBe(text);
});

test.each(['', '」と話した。'])('a quotation of many sentences that ends in %j is cut at its stops', (ending) => {
  const text = `母は「${'昨日は 雨が降った。 '.repeat(150)}傘を${ending}`;
  const sentences = sentencesOf(text);
  expect(sentences.map(({ complete }) => complete)).toEqual([...Array(150).fill(true), ending !== '']);
  expect(sentences.map((sentence) => sentence.text).join('')).toBe(text);
});

test('the metrics, on a prefix worked by hand', () => {
  const board = new Scoreboard();
  // Gold after four chunks: 0 → the second to come, 1 → 2, 2 → the first to come, 3 → the first to come.
  const gold = { heads: [5, 2, 4, 4, 5, -1], headWords: [...'abcdef'] };
  board.addPrefix(gold, [4, 2, 3, 4], [['f', 'e']]);
  board.addSentence(gold.heads, [5, 2, 3, 4, 5, -1]);
  // Chunk 0 first says that its head is not chunk 1, and then that it is.
  board.addHistory([[1], [2, 2], [1, 2, -1]]);
  board.addRawSentence({ spans: [...'abc'], heads: [1, 2, -1] }, { spans: [...'ad'], heads: [1, -1] });
  expect(board.metrics()).toMatchObject({
    seen_recall: 100,
    seen_precision: 50,
    unseen_recall: 100 / 3,
    unseen_precision: 50,
    unseen_paired_f1: 40,
    open_f1: 80,
    word_f1_top1: 40,
    word_f1_top2: 80,
    head_accuracy: 80,
    revised_arcs: 50,
    chunk_f1: 40,
    end_to_end_f1: 0,
  });
});

test('tuning recovers the weights that made the data', () => {
  const random = new Random(1);
  const truth = { ...UNTUNED, slot: 0.6, follows: 1.5, isHeard: -1 };
  const examples = Array.from({ length: 3000 }, () => {
    const list = {
      words: [...'abc'],
      features: new Float32Array(4 * RERANKER_FEATURES.length).map(() => random.normal()),
    };
    let left = random.float();
    const drawn = rerank(list, truth).find(({ score }) => {
      left -= Math.exp(score);
      return left < 0;
    });
    return { list, row: drawn ? list.words.indexOf(drawn.text) : 3 };
  });
  const tuned = tuneReranker(examples);
  for (const name of RERANKER_FEATURES) expect(Math.abs(tuned[name] - truth[name]), name).toBeLessThan(0.15);
});

test('arcs line up under narrow characters, may cross in a gold tree, and carry no control codes', () => {
  const rows = [2, 3, 3, -1].map((head, row) => ({ text: ['ab', '猫', 'c\u001b', '鳴く'][row], head }));
  expect(drawArcs(rows).split('\n')).toEqual(['ab───┐', '  猫─┼─┐', '     c─┤', '    鳴く']);
});

test('stored associations give the counts that were made, and go on counting', async () => {
  const phrase = fc.record({
    headWord: fc.constantFrom('寺', '寺院', '\ud842\udfb7', 'ｱ', '!'),
    marker: fc.constantFrom('', 'を'),
  });
  const arcs = fc.array(fc.tuple(phrase, phrase), { maxLength: 20 });
  const property = fc.asyncProperty(arcs, arcs, phrase, async (first, more, asked) => {
    const count = (associations, pairs) => {
      for (const pair of pairs) associations.add(pair, [1, -1]);
      return associations;
    };
    const made = count(new Associations(), first);
    const stored = await Associations.fromBytes(await made.toBytes(), 'pairs');
    expect(stored.of(asked)).toEqual(made.of(asked));
    expect(await count(stored, more).toBytes()).toEqual(await count(made, more).toBytes());
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
  for (const json of ['{}', '[1]', '["寺を 2 見る"]', '["寺を 2 見る 0"]']) {
    await expect(Associations.fromBytes(gzipSync(json), 'pairs')).rejects.toThrow(ModelError);
  }
});
