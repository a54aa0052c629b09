import { readFileSync } from 'node:fs';
import { ForewordError } from '@foreword/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import { packArchive, unpackArchive } from '../src/data/archive.ts';
import { range, rowsOf } from '../src/data/rows.ts';
import { Batch, Scorer } from '../src/decode/scorer.ts';
import { toVector } from '../src/features.ts';
import { formatArpa, readArpa } from '../src/lm/arpa.ts';
import { END, MARKERS, UNKNOWN } from '../src/lm/ngrams.ts';
import { loadLanguageModel, storedLanguageModel, storeScores, trainLanguageModel } from '../src/lm/stored.ts';
import { corpusOf, pairs, plainArpa, runCommand, trainToy } from './toy.ts';

const gpu = await testGpu();
const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8');
const NAMES = [...MARKERS, 'a', 'b', 'c', 'd', 'e', 'unseen'];
const corpora = fc.array(fc.array(fc.integer({ min: 3, max: 7 }), { maxLength: 7 }), {
  minLength: 1,
  maxLength: 40,
  size: 'max',
});

function arpaOf(sentences, order, limit = 1e6) {
  const stored = trainLanguageModel(rowsOf(sentences), NAMES.length, order, limit);
  return [...formatArpa({ levels: loadLanguageModel(stored).levels, names: NAMES })];
}

/** Each sentence's log10 probability from the decoder's kernel, with the sentence as one entry's target. */
async function scoreOnGpu({ levels, names }, sentences) {
  const targets = rowsOf(
    sentences.map((words) => [...words.map((word) => Math.max(UNKNOWN, names.indexOf(word))), END]),
  );
  const model = loadLanguageModel(storeScores({ levels }));
  const table = { targets, tuples: new Int32Array(sentences.length), tags: targets.ids };
  const scorer = new Scorer(gpu, table, { tuples: model, target: model, pos: model });
  const batch = new Batch();
  batch.addHypothesis(scorer.start, 0);
  batch.addExpansions(range(sentences.length), Array(sentences.length).fill(0), sentences.length, 0);
  const results = new Float32Array((await scorer.score(batch, toVector({ targetLm: 1 }))).buffer);
  scorer.dispose();
  return sentences.map((_, at) => results[8 * at + 3] / Math.LN10);
}

/** Chen and Goodman's formulas, over strings. */
function plainKneserNey(sentences, order) {
  const raw = new Map();
  for (const words of sentences.map((ids) => ['<s>', ...ids.map((id) => NAMES[id]), '</s>'])) {
    for (const start of words.keys()) {
      for (let end = start + 1; end <= Math.min(words.length, start + order); end++) {
        const ngram = words.slice(start, end).join(' ');
        raw.set(ngram, (raw.get(ngram) ?? 0) + 1);
      }
    }
  }
  const vocabulary = NAMES.filter((name) => name !== '<s>');
  const count = (words) =>
    words.length === order || words[0] === '<s>'
      ? (raw.get(words.join(' ')) ?? 0)
      : NAMES.filter((before) => raw.has([before, ...words].join(' '))).length;
  const discounts = range(order, 1).map((length) => {
    const ngrams = [...raw.keys()].filter((ngram) => ngram !== '<s>').map((ngram) => ngram.split(' '));
    const counts = ngrams.filter((words) => words.length === length).map(count);
    const [n1, n2, n3, n4] = [1, 2, 3, 4].map((k) => counts.filter((own) => own === k).length);
    const y = n1 / (n1 + 2 * n2);
    const own = [1 - (2 * y * n2) / n1, 2 - (3 * y * n3) / n2, 3 - (4 * y * n4) / n3];
    return own.every((d, k) => d > 0 && d < k + 1) ? [0, ...own] : [0, 0.5, 1, 1.5];
  });
  return function probability(history, word) {
    const lower = history.length > 0 ? probability(history.slice(1), word) : 1 / vocabulary.length;
    const discount = (own) => discounts[history.length][Math.min(3, own)];
    const counts = vocabulary.map((next) => count([...history, next]));
    const [total, freed] = [counts, counts.map(discount)].map((values) => values.reduce((a, b) => a + b));
    const own = count([...history, word]);
    return total === 0 ? lower : (own - discount(own) + freed * lower) / total;
  };
}

test('the estimate is modified Kneser-Ney', () => {
  fc.assert(
    fc.property(corpora, fc.integer({ min: 1, max: 4 }), (sentences, order) => {
      const expected = plainKneserNey(sentences, order);
      for (const [ngram, [log10]] of plainArpa(arpaOf(sentences, order)).ngrams) {
        const words = ngram.split(' ');
        if (ngram !== '<s>')
          expect(log10, ngram).toBeCloseTo(Math.log10(expected(words.slice(0, -1), words.at(-1))), 5);
      }
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('every context sums to 1, with or without pruning, and from two lines too', () => {
  fc.assert(
    fc.property(corpora, fc.constantFrom(1, 25, 60, 1e6), (sentences, limit) => {
      const { ngrams, log10 } = plainArpa(arpaOf(sentences, 3, limit));
      expect(ngrams.size).toBeLessThanOrEqual(Math.max(limit, NAMES.length));
      for (const history of [[], ...[...ngrams.keys()].map((ngram) => ngram.split(' '))]) {
        expect(NAMES.reduce((sum, word) => sum + 10 ** log10(history, word), 0)).toBeCloseTo(1, 4);
      }
    }),
    { seed: 2, numRuns: 25, examples: [[[[3], [4, 3]], 1e6]] },
  );
});

test('the GPU scores as the ARPA file says', async () => {
  const words = fc.array(fc.array(fc.constantFrom(...NAMES.slice(3), 'other')), { minLength: 5 });
  await fc.assert(
    fc.asyncProperty(
      corpora,
      words,
      fc.integer({ min: 1, max: 5 }),
      fc.constantFrom(40, 1e6),
      async (text, queries, order, limit) => {
        const lines = arpaOf(text, order, limit);
        const scores = await scoreOnGpu(await readArpa(corpusOf(lines.join('\n').split('\n'))), queries);
        expect(scores).toEqual(queries.map((query) => expect.closeTo(plainArpa(lines).sentence(query), 4)));
      },
    ),
    { seed: 3, numRuns: 20 },
  );
});

test('the files that KenLM scored are the ones that the commands write', async () => {
  const few = pairs.filter((_, at) => at % 9 === 0 || at > 129);
  const model = await trainToy(
    gpu,
    { search: 'monotone' },
    { train: [0, 1].map((side) => corpusOf(few.map((pair) => pair[side]))) },
  );
  const written = {
    'tuples.arpa': await runCommand(
      'export-arpa',
      [],
      { model: 'toy', lm: 'tuples' },
      { readModel: async () => model },
    ),
    'words.arpa': await runCommand('arpa', [corpusOf(few.map(([, english]) => english))], { order: 4 }),
  };
  for (const [name, lines] of Object.entries(written))
    await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot(`fixtures/${name}`);
});

test.each(['tuples.arpa', 'words.arpa', 'gaps.arpa'])('KenLM gives the same scores for %s', async (name) => {
  const expected = JSON.parse(fixture('kenlm.json'))[name];
  const sentences = expected.map(([sentence]) => sentence.match(/[^ ]+/g) ?? []);
  const scores = await scoreOnGpu(await readArpa(corpusOf(fixture(name).split('\n'))), sentences);
  expect(scores).toEqual(expected.map(([, score]) => expect.closeTo(score, 4)));
});

test.each([
  ['ngram 2=5', 'ngram 2=6', 'line 21: the header gives another number of 2-grams'],
  ['-0.4\tdog </s>', 'dog </s>', 'line 18: expected a log probability'],
  ['-0.4\tdog </s>', '0.4\tdog </s>', 'line 18: a log probability must lie'],
  ['-0.4\tdog </s>', '-1e39\tdog </s>', 'line 18: a log probability must lie'],
  ['\\end\\', '', 'no \\end\\ line'],
  ['\\data\\', 'data', 'no \\data\\ line'],
])('a faulty ARPA file is refused: %s as %s', async (from, to, message) => {
  await expect(readArpa(corpusOf(fixture('gaps.arpa').replace(from, to).split('\n')))).rejects.toThrow(message);
});

test('an ARPA file comes back as it was written', async () => {
  await fc.assert(
    fc.asyncProperty(corpora, fc.integer({ min: 1, max: 5 }), fc.constantFrom(40, 1e6), async (text, order, limit) => {
      const lines = arpaOf(text, order, limit).join('\n').split('\n');
      const again = plainArpa([...formatArpa(await readArpa(corpusOf(lines)))]).ngrams;
      const near = ([ngram, scores]) => [ngram, scores.map((score) => expect.closeTo(score, 4))];
      expect([...again]).toEqual([...plainArpa(lines).ngrams].map(near));
    }),
    { seed: 5, numRuns: 20 },
  );
});

test('an ARPA file with changed fields is refused, or gives a model that can be stored and loaded', async () => {
  const fields = fixture('gaps.arpa').split(/(\s)/);
  const field = fc.constantFrom(...new Set(fields), '', '-inf', 'NaN', '1e39', '-1e39', 'Infinity', '<unk>', '0');
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(fields.length - 1), field), { maxLength: 3 }), async (changes) => {
      const text = changes.reduce((all, [at, own]) => all.with(at, own), fields).join('');
      const arpa = await readArpa(corpusOf(text.split('\n'))).catch((error) => {
        expect(error).toBeInstanceOf(ForewordError);
      });
      if (arpa) expect(loadLanguageModel(storedLanguageModel.parse(storeScores(arpa))).levels).toEqual(arpa.levels);
    }),
    { seed: 6, numRuns: 500 },
  );
});

test('an archive that would unpack to far more than its size is refused', async () => {
  const bytes = packArchive({}, { compress: false });
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  // The unpacked size of the first member.
  view.setUint32(22, 2 ** 27, true);
  await expect(unpackArchive(bytes, 'It')).rejects.toThrow('It is damaged: it unpacks to too many bytes.');
});

test('an archive that is cut short, or holds more than it says, is refused', async () => {
  const bytes = packArchive({ text: 'ab'.repeat(500) }, { compress: true });
  await expect(unpackArchive(bytes.slice(0, 45), 'It')).rejects.toThrow('It is damaged');
  new DataView(bytes.buffer, bytes.byteOffset).setUint32(22, 10, true);
  await expect(unpackArchive(bytes, 'It')).rejects.toThrow('It is damaged');
});

test('an archive keeps any integers', async () => {
  await fc.assert(
    fc.asyncProperty(fc.int32Array(), fc.boolean(), fc.boolean(), async (values, sort, compress) => {
      const data = {
        values: sort ? values.sort() : values,
        small: Int8Array.from(values),
        floats: Float32Array.from(values),
        text: ['$member', '\ud800'],
      };
      expect(await unpackArchive(packArchive(data, { compress }), '')).toEqual(data);
    }),
    { seed: 4 },
  );
});
