// Cached decoding against the oracle's logits, and against the training network, which caches nothing.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  decodeWeights,
  encodeWeights,
  type Gpu,
  InferenceTransformer,
  Parameters,
  Transformer,
} from '../../src/index.ts';
import { eachVariant, expectClose, times } from '../rowwise/harness.ts';
import { MODELS, oracle, tinyModel } from './models.ts';
import { everyHypothesis, expectHypotheses, logSoftmax } from './plain-search.ts';

const SOURCES = oracle.pairs.map(({ source }) => source);
const BANNED = [10];
const inRows = (logits) => times(logits.length / 11, (row) => logSoftmax([...logits.slice(11 * row, 11 * row + 11)]));

/** Runs `check` with a decoder, and with `plain`, which gives for each target the log-probabilities at each position. */
async function withDecoder(gpu: Gpu, name: string, check, storage = 'f32') {
  const { settings, weights } = tinyModel(name);
  const model = new InferenceTransformer(gpu, settings, weights, { storage, banned: BANNED });
  const parameters = new Parameters(gpu, decodeWeights(encodeWeights(weights, storage)));
  const network = new Transformer(parameters, settings);
  const plain = async (sentence: number, targets: number[][]) => {
    const pairs = targets.map((target) => ({ source: SOURCES[sentence], target: [...target, 0] }));
    const rows = inRows(await gpu.scope(() => network.logits(pairs).read()));
    return pairs.map(({ target }) => rows.splice(0, target.length));
  };
  const decoder = model.encode(SOURCES);
  await check(decoder, plain, model);
  for (const held of [decoder, model, parameters]) held.dispose();
  expect(gpu.liveBytes).toBe(0);
}

function expectPredictions(predictions, rows: number[][], tokens: number[]): void {
  expect(predictions.length).toBe(rows.length);
  for (const [at, { best, logProbability }] of predictions.entries()) {
    const ranked = rows[at].filter((_, token) => !BANNED.includes(token)).sort((a, b) => b - a);
    expectClose(
      best.map((pick) => pick.logProbability),
      ranked.slice(0, best.length),
    );
    expectClose(
      best.map((pick) => rows[at][pick.token]),
      ranked.slice(0, best.length),
    );
    if (at < tokens.length) expectClose([logProbability], [rows[at][tokens[at]]]);
    else expect(logProbability).toBeUndefined();
  }
}

eachVariant((devices) => {
  test.each(MODELS)('%s gives the oracle’s probabilities, at once and token by token', (name) =>
    withDecoder(devices.gpu, name, async (decoder, _, model) => {
      const rows = inRows(oracle.models[name].logits);
      const requests = oracle.pairs.map(({ target }, sentence) => ({ sentence, tokens: target.slice(0, -1) }));
      const [{ tokens }] = requests;
      const stepwise = model.encode(SOURCES);
      for (let from = 0; from <= tokens.length; from++) {
        const [found] = await stepwise.predict([{ sentence: 0, tokens: tokens.slice(0, from), from }], { top: 10 });
        expectPredictions(found, [rows[from]], []);
      }
      expect(stepwise.computedTokens).toBe(tokens.length + 1);
      stepwise.dispose();
      for (const [at, found] of (await decoder.predict(requests, { top: 10 })).entries()) {
        expectPredictions(found, rows.splice(0, found.length), requests[at].tokens);
      }
      expect(rows).toEqual([]);
    }),
  );

  test.each([
    ['marian', 'int8'],
    ['t5', 'f16'],
  ])('search by %s in %s equals exhaustive search', (name, storage) =>
    withDecoder(
      devices.gpu,
      name,
      async (decoder, plain) => {
        const requests = [
          { sentence: 2, prefix: [4, 10, 4], allowed: [0, 3, 7, 10], maxTokens: 3 },
          { sentence: 0, prefix: [], maxTokens: 2 },
        ];
        const options = { width: 30, count: 8, stopEarly: false };
        for (const [at, found] of (await decoder.search(requests, options)).entries()) {
          const { sentence, prefix } = requests[at];
          const rows = await plain(
            sentence,
            times(100, (pair) => [...prefix, Math.floor(pair / 10), pair % 10]),
          );
          const next = (tokens) => rows[10 * (tokens[0] ?? 0) + (tokens[1] ?? 0)][prefix.length + tokens.length];
          expectHypotheses(found, everyHypothesis(next, requests[at], { ...options, endId: 0, banned: BANNED }));
        }
      },
      storage,
    ),
  );

  // The cramped device holds 85 tokens, so requests are grouped and branches are forgotten.
  test.each(['gpu', 'cramped'])('any history of overlapping calls gives what an empty cache would (%s)', (device) =>
    withDecoder(devices[device], 'marian', (decoder, plain) => {
      const request = fc.record({
        sentence: fc.nat(2),
        prefix: fc.array(fc.nat(2), { maxLength: 6 }),
        maxTokens: fc.integer({ min: 1, max: 12 }),
      });
      const property = fc.asyncProperty(fc.array(request, { minLength: 1, maxLength: 4 }), async (requests) => {
        const [searched] = await Promise.all([
          decoder.search(requests, { width: 3, count: 2 }),
          decoder.search(requests, { width: 1 }),
        ]);
        for (const [at, { sentence, prefix }] of requests.entries()) {
          for (const { tokens, logProbabilities } of searched[at]) {
            const whole = [...prefix, ...tokens];
            const [rows] = await plain(sentence, [whole]);
            expectClose(
              logProbabilities,
              tokens.map((token, step) => rows[prefix.length + step][token]),
            );
            expectPredictions((await decoder.predict([{ sentence, tokens: whole }]))[0], rows, whole);
          }
        }
      });
      return fc.assert(property, { seed: 2, numRuns: 8 });
    }),
  );

  test('searches that start as others finish give what each gives alone', () =>
    withDecoder(devices.cramped, 'marian', async (decoder, _, model) => {
      const requests = times(9, (at) => ({
        sentence: at % 3,
        prefix: times(at % 4, () => 1 + at),
        maxTokens: 3 + ((5 * at) % 6),
      }));
      for (const options of [
        {},
        {
          bannedInTurn: [
            [0, 1, 2, 3],
            [0, 4, 5, 6],
          ],
        },
      ]) {
        const order = [];
        const together = await decoder.search(requests, { ...options, watch: (request) => void order.push(request) });
        const startsBesideAnother = (request, at) =>
          order.indexOf(request) === at &&
          order.slice(0, at).some((other) => order.lastIndexOf(other) < at) &&
          order.slice(0, at).some((other) => order.lastIndexOf(other) > at);
        expect(order.some(startsBesideAnother)).toBe(true);
        const fresh = model.encode(SOURCES);
        for (const [at, request] of requests.entries()) {
          const [[alone]] = await fresh.search([request], options);
          expect(together[at][0].tokens).toEqual(alone.tokens);
          expectClose(together[at][0].logProbabilities, alone.logProbabilities);
        }
        fresh.dispose();
      }
    }));

  test('forced and generated tokens are computed once, and alternatives share their stem', () =>
    withDecoder(devices.gpu, 'marian', async (decoder) => {
      await decoder.predict([1, 2].map((last) => ({ sentence: 0, tokens: [5, 6, 7, last] })));
      expect(decoder.computedTokens).toBe(6);
      const [[{ tokens }]] = await decoder.search([{ sentence: 0, prefix: [5, 6], allowed: [3], maxTokens: 5 }]);
      const computed = decoder.computedTokens;
      expect(tokens.length).toBeGreaterThan(1);
      await decoder.predict([{ sentence: 0, tokens: [5, 6, ...tokens.slice(0, -1)] }]);
      expect(decoder.computedTokens).toBe(computed);
    }));

  test('a shortlist gains the end, allowed and scored tokens, and shares the probability among them', () =>
    withDecoder(devices.gpu, 'marian', async (decoder, plain) => {
      const listed = [0, 2, 5, 7, 9];
      const cut = (row) => logSoftmax(row.map((value, token) => (listed.includes(token) ? value : -1e30)));
      const [found] = await decoder.predict([{ sentence: 0, tokens: [1, 5], from: 1 }], {
        top: 9,
        shortlist: [9, 2, 7, 2],
      });
      expect(found[0].best.length).toBe(listed.length);
      expectPredictions(found, (await plain(0, [[1, 5]]))[0].slice(1).map(cut), [5]);
      const request = { sentence: 0, allowed: [5], maxTokens: 2 };
      const [searched] = await decoder.search([request], { width: 5, count: 5, shortlist: [9, 2, 7] });
      const [rows] = await plain(0, [[5]]);
      expectHypotheses(
        searched,
        everyHypothesis((tokens) => cut(rows[tokens.length]), request, { endId: 0, count: 5 }),
      );
    }));

  test('limits hold, and bad requests leave the decoder usable', () =>
    withDecoder(devices.gpu, 'marian', async (decoder, _, model) => {
      const ones = (length: number) => times(length, () => 1);
      await expect(decoder.search([{ sentence: 3 }])).rejects.toThrow('from 0 to 2, not 3');
      await expect(decoder.search([{ sentence: 0, prefix: ones(32) }])).rejects.toThrow('takes 1 to 32');
      await expect(decoder.search([{ sentence: 0, allowed: [11] }])).rejects.toThrow('11 is not one');
      await expect(decoder.predict([{ sentence: 0, tokens: [-1] }])).rejects.toThrow('-1 is not one');
      await expect(decoder.predict([{ sentence: 0, tokens: [], from: 1 }])).rejects.toThrow('from must be');
      expect(await decoder.search([{ sentence: 0, allowed: BANNED }])).toEqual([[]]);
      expect(await decoder.search([])).toEqual([]);
      const [[full]] = await decoder.search([{ sentence: 0, prefix: ones(31), allowed: [2] }]);
      expect(full).toMatchObject({ tokens: [2], ended: false });
      const other = model.encode(SOURCES);
      const interrupted = other.search([{ sentence: 0, allowed: [2] }], { watch: () => other.dispose() });
      await expect(interrupted).rejects.toThrow('disposed');
    }));

  test('a missing weight is named, and nothing leaks', () => {
    const { settings, weights } = tinyModel('marian');
    weights.delete('decoder.1.cross.query.bias');
    expect(() => new InferenceTransformer(devices.gpu, settings, weights)).toThrow(
      'no weight "decoder.1.cross.query.bias"',
    );
    expect(devices.gpu.liveBytes).toBe(0);
  });
});

eachVariant((devices) => {
  test.each(MODELS)('%s is steered by its neighbours as the formula says', (name) =>
    withDecoder(devices.gpu, name, async (decoder, plain) => {
      const targets = oracle.pairs.map(({ target }) => target.slice(0, -1));
      const states = await decoder.states(targets.map((tokens, sentence) => ({ sentence, tokens })));
      const neighbours = states.flat().map((state, i) => ({ state, token: 1 + ((7 * i) % 5) }));
      const datastores = SOURCES.map((_, sentence) => (sentence === 1 ? [] : neighbours.slice(sentence)));
      decoder.steer(datastores);
      const found = await decoder.predict(
        targets.map((tokens, sentence) => ({ sentence, tokens })),
        { top: 4 },
      );
      for (const [sentence, tokens] of targets.entries()) {
        const [rows] = await plain(sentence, [tokens]);
        const steered = rows.map((row, at) => {
          const bonus = bonuses(states[sentence][at], datastores[sentence]);
          return logSoftmax(row.map((score, token) => score + bonus[token]));
        });
        expectPredictions(found[sentence], steered, tokens);
      }
      const [[best]] = await decoder.search([{ sentence: 0, prefix: [], maxTokens: 1 }], { width: 1, count: 1 });
      expect(best.tokens).toEqual([found[0][0].best[0].token]);
    }),
  );
});

/** What each of the 11 tokens gains, in float64. */
function bonuses(query, datastore) {
  if (datastore.length === 0) return times(11, () => 0);
  const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
  const means = times(query.length, (i) => mean(datastore.map(({ state }) => state[i])));
  const variances = means.map((own, i) => mean(datastore.map(({ state }) => (state[i] - own) ** 2)));
  const least = variances.toSorted((a, b) => a - b)[query.length >> 1] / 1000;
  const standard = (state) => means.map((own, i) => (state[i] - own) / Math.sqrt(variances[i] + least));
  const cosine = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0) / Math.hypot(...a) / Math.hypot(...b);
  return times(11, (token) => {
    const cosines = datastore
      .filter((own) => own.token === token)
      .map(({ state }) => cosine(standard(state), standard(query)));
    const likeness = 0.05 * Math.log(cosines.reduce((sum, own) => sum + Math.exp(own / 0.05), 0));
    return 13 * Math.max(0, (likeness - 0.3) / 0.7) ** 3;
  });
}
