// With no pruning, the decoder must give the n-best list of a plain enumeration of every derivation.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import { ChoiceModel } from '../src/context/choice.ts';
import { hashesOf } from '../src/context/hashing.ts';
import { JumpModel } from '../src/context/jump.ts';
import { range, rowOf } from '../src/data/rows.ts';
import { readParts } from '../src/model.ts';
import { SourceIndex } from '../src/tuples/source-index.ts';
import { SCORES, tupleNames } from '../src/tuples/table.ts';
import { filesOf, open, pairs, plainArpa, runCommand, trainToy } from './toy.ts';

const gpu = await testGpu();
const ambiguous = [
  ['veo el perro', 'I spot a hound'],
  ['el gato negro', 'black cat'],
  ['el perro', 'dog'],
  ['perro viejo', 'veteran'],
];
const train = filesOf([
  ...pairs.slice(0, 130).map((pair) => pair.map((text) => text.slice(0, -1).toLowerCase())),
  ...ambiguous,
  ...ambiguous,
]);
const model = await trainToy(gpu, { tokenised: true }, { train });
Object.assign(model.info.settings.weights, { tupleBonus: 0.11, deletion: -0.23, rarity: -0.37 });
const { table, patterns, choiceWeights, jumpWeights } = (await readParts(model)).tables;
// The two regressions are the model's own. What is tested is where the search applies them.
const choiceModel = new ChoiceModel(choiceWeights, new SourceIndex(table));
const jumpModel = new JumpModel(jumpWeights);
const { weights } = model.info.settings;
const lms = {};
for (const lm of ['tuples', 'target', 'pos']) {
  lms[lm] = plainArpa(await runCommand('export-arpa', [], { model: 'toy', lm }, { readModel: async () => model }));
}
const TAGS = { perro: 'NOUN', gato: 'NOUN', vaso: 'NOUN', rojo: 'ADJ', viejo: 'ADJ', el: 'DET', veo: 'VERB', zzz: 'X' };
const names = tupleNames(table);
const entries = range(table.tuples.length - 2, 2).map((entry) => ({
  entry,
  source: Array.from(rowOf(table.sources, entry), (id) => table.sourceKeys[id]).join(' '),
  words: Array.from(rowOf(table.targets, entry), (id) => table.targetSymbols[id]),
  tags: Array.from(rowOf({ ...table.targets, ids: table.tags }, entry), (id) => table.tagSymbols[id]),
  name: names[table.tuples[entry]],
  features: {
    ...Object.fromEntries(SCORES.map((name) => [name, -table.scores[name][entry] / 8])),
    rarity: 1 / (table.counts[entry] || 1),
  },
}));

function entriesFor(words) {
  const found = entries.filter(({ source }) => source === words.join(' '));
  const copies = words.length === 1 && found.every((entry) => entry.words.length === 0);
  return copies ? [...found, { words, tags: ['<unk>'], name: '<unk>', features: { copy: 1 } }] : found;
}

/** Every way to cut an order of positions into stretches, each with an entry. */
function* derivations(words, order) {
  if (order.length === 0) yield [];
  for (const length of range(order.length, 1)) {
    const positions = order.slice(0, length);
    const found = entriesFor(positions.map((i) => words[i]));
    const candidates = Int32Array.from(found.flatMap(({ entry }) => entry ?? []));
    const shares = choiceModel
      .probabilities(candidates, words.map(hashesOf), Math.min(...positions), Math.max(...positions))
      .slice(0, candidates.length);
    for (const [at, entry] of found.entries()) {
      const features = { ...entry.features, context: Math.log(shares[at] ?? 1) };
      for (const rest of derivations(words, order.slice(length))) yield [{ ...entry, features, positions }, ...rest];
    }
  }
}

const permutations = (items) =>
  items.length === 0
    ? [[]]
    : items.flatMap((item, at) => permutations(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));

function* patternOrders(words, start = 0) {
  if (start === words.length) return yield { order: [], parts: [], odds: 0 };
  const fitting = patterns.filter(
    ({ tags }) =>
      tags.every((tag, at) => TAGS[words[start + at]] === tag) &&
      entriesFor(words.slice(start, start + tags.length)).length === 0,
  );
  for (const { order, probability } of [{ order: [0], probability: 0.5 }, ...fitting]) {
    for (const rest of patternOrders(words, start + order.length)) {
      const part = order.map((i) => start + i);
      yield {
        order: [...part, ...rest.order],
        parts: [part, ...rest.parts],
        odds: rest.odds + Math.log(probability / (1 - probability)),
      };
    }
  }
}

function keepsLimits(steps, { distortionLimit, jumpLimit }) {
  const covered = [];
  let jumps = 0;
  return steps.every(({ positions }) => {
    const firstOpen = range(covered.length + 1).find((i) => !covered.includes(i));
    if (positions[0] !== firstOpen && positions[0] !== covered.at(-1) + 1) jumps++;
    covered.push(...positions);
    return (
      positions.every((i, at) => i === positions[0] + at) &&
      positions[0] - firstOpen <= distortionLimit &&
      jumps <= jumpLimit
    );
  });
}

function exhaustive(words, options) {
  const orders = {
    monotone: () => [{ order: range(words.length), odds: 0 }],
    patterns: () => patternOrders(words),
    reordered: () => permutations(range(words.length)).map((order) => ({ order, odds: 0 })),
  }[options.search]();
  const best = new Map();
  for (const { order, odds, parts = [order] } of orders) {
    // A pattern's jumps count from the word before it to the word after, whatever its neighbours do.
    const moves = parts.flatMap((part) =>
      [...part, Math.max(...part) + 1].map((to, at) => [part[at - 1] ?? Math.min(...part) - 1, to]),
    );
    for (const steps of derivations(words, order)) {
      const output = steps.flatMap((step) => step.words);
      if (output.length === 0 || (options.search === 'reordered' && !keepsLimits(steps, options))) continue;
      const whole = {
        tupleLm: Math.LN10 * lms.tuples.sentence(steps.map(({ name }) => name)),
        targetLm: Math.LN10 * lms.target.sentence(output),
        posLm: Math.LN10 * lms.pos.sentence(steps.flatMap(({ tags }) => tags)),
        wordBonus: output.length,
        tupleBonus: steps.length,
        deletion: steps.filter((step) => step.words.length === 0).length,
        distortion: moves.reduce((sum, [from, to]) => sum + Math.abs(to - from - 1), 0),
        jump: moves.reduce((sum, [from, to]) => sum + jumpModel.logOdds(words.map(hashesOf), from, to), 0),
        pattern: odds,
      };
      const terms = [whole, ...steps.map(({ features }) => features)].flatMap(Object.entries);
      const score = terms.reduce((sum, [name, value]) => sum + (weights[name] ?? 0) * value, 0);
      if (!(best.get(output.join(' ')) >= score)) best.set(output.join(' '), score);
    }
  }
  return best;
}

test.each([
  { search: 'monotone' },
  { search: 'patterns' },
  { search: 'reordered', distortionLimit: 5, jumpLimit: 3 },
  { search: 'reordered', distortionLimit: 2, jumpLimit: 1 },
])('%j equals exhaustive search', async (options) => {
  const predictor = await open(gpu, model, { ...options, beam: 1000, threshold: 1000, translations: 1000 });
  const sentences = fc.sample(fc.array(fc.constantFrom(...Object.keys(TAGS)), { minLength: 1, maxLength: 4 }), {
    seed: 1,
    numRuns: 25,
  });
  sentences.push(['veo', 'el', 'gato', 'rojo'], ['vaso', 'rojo', 'perro', 'viejo']);
  const wordy = sentences.filter((words) => words.some((word) => word !== 'el'));
  const results = await predictor.predict(
    wordy.map((words) => ({ text: words.join(' ') })),
    { top: 12 },
  );
  predictor.dispose();
  for (const [at, { candidates }] of results.entries()) {
    const expected = exhaustive(wordy[at], options);
    const scores = [...expected.values()].sort((a, b) => b - a).slice(0, 12);
    expect(
      candidates.map(({ score }) => score),
      `${wordy[at]}`,
    ).toEqual(scores.map((score) => expect.closeTo(score, 3)));
    for (const { text, score } of candidates) expect(score, text).toBeCloseTo(expected.get(text), 3);
  }
});
