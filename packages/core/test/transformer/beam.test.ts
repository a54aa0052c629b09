// Beam search with no Transformer, against exhaustive search and a plain float64 beam search.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { add, type BeamScorer, beamSearch, embed, type Gpu, gatherRows, Ranker } from '../../src/index.ts';
import { eachVariant, expectClose, type Matrix, randomMatrix, seeds, times, upload } from '../rowwise/harness.ts';
import { everyHypothesis, expectHypotheses, logSoftmax, plainBeam } from './plain-search.ts';

/** A model whose scores are its request's row of `starts`, plus a row of `table` for every token so far. */
function toyModel(requests: number, vocabulary: number, seed: number) {
  const [starts, table] = [randomMatrix(requests, vocabulary, seed), randomMatrix(vocabulary, vocabulary, seed + 1)];
  // The step's own row keeps two orders of the same tokens from tying.
  const drift = randomMatrix(12, vocabulary, seed + 2);
  const raw = (request: number) => (tokens: number[]) =>
    tokens.reduce(
      (scores, token, at) => scores.map((score, c) => score + table[token][c] + drift[at][c]),
      starts[request],
    );
  async function search(gpu: Gpu, asked, options) {
    let state = upload(gpu, starts);
    const scorer: BeamScorer = ({ index, tokens, parents }) => {
      if (!tokens) return state;
      const moved = add(
        gatherRows(upload(gpu, table), tokens),
        embed(upload(gpu, drift), new Uint32Array(tokens.rows).fill(index - 1)),
      );
      const next = add(gatherRows(state, parents), moved).keep();
      state.dispose();
      state = next;
      return state;
    };
    try {
      return await beamSearch(gpu, scorer, asked, options);
    } finally {
      state.dispose();
      expect(gpu.liveBytes).toBe(0);
    }
  }
  return { raw, next: (request: number) => (tokens: number[]) => logSoftmax(raw(request)(tokens)), search };
}

eachVariant((devices) => {
  test.each([
    { lengthPenalty: 0, count: 5 },
    { lengthPenalty: 1, count: 5, stopEarly: false },
    { lengthPenalty: 0.6, count: 128 },
    { lengthPenalty: 0, count: 3, stopEarly: false, normalise: false },
  ])('a beam that holds everything equals exhaustive search: %o', async (changes) => {
    const model = toyModel(4, 5, 3);
    const requests = [
      { maxTokens: 4 },
      { maxTokens: 1 },
      { maxTokens: 3, allowed: [0, 2, 3] },
      { maxTokens: 4, allowed: [1] },
    ];
    const options = { endId: 2, width: 128, banned: [3], ...changes };
    const next = changes.normalise === false ? model.raw : model.next;
    for (const [at, found] of (await model.search(devices.gpu, requests, options)).entries()) {
      expectHypotheses(found, everyHypothesis(next(at), requests[at], options));
    }
  });

  test('narrow beams equal a plain beam search', () => {
    const request = fc.record(
      { maxTokens: fc.integer({ min: 1, max: 10 }), allowed: fc.subarray([0, 1, 2, 3, 4]) },
      { requiredKeys: ['maxTokens'] },
    );
    const inputs = [fc.array(request, { minLength: 1, maxLength: 5 }), fc.integer({ min: 1, max: 6 }), seeds] as const;
    const property = fc.asyncProperty(...inputs, async (requests, width, seed) => {
      const model = toyModel(requests.length, seed % 2 ? 6 : 41, seed);
      const options = { endId: 0, width, count: 1 + (seed % width), lengthPenalty: (seed % 3) / 2, banned: [4] };
      for (const [at, found] of (await model.search(devices.gpu, requests, options)).entries()) {
        expectHypotheses(found, plainBeam(model.next(at), requests[at], options));
      }
    });
    return fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test('settled tokens never change, and a watcher can end one request', async () => {
    const model = toyModel(2, 9, 5);
    const requests = [{ maxTokens: 10 }, { maxTokens: 10 }];
    const options = { endId: 0, width: 2, banned: [0] };
    const seen = [];
    const watch = (request, leader, settled) => {
      if (request === 0) seen.push(leader.tokens.slice(0, settled));
      return request === 1 && leader.tokens.length === 3;
    };
    const [[whole], cut] = await model.search(devices.gpu, requests, { ...options, watch });
    for (const settled of seen) expect(settled).toEqual(whole.tokens.slice(0, settled.length));
    expect(seen.at(-2).length).toBeGreaterThan(0);
    expect(seen.at(-1)).toEqual(whole.tokens);
    expectHypotheses(cut, plainBeam(model.next(1), { maxTokens: 3 }, options));
  });

  test('an abort, a watcher that throws and bad options end the search and leak nothing', async () => {
    const search = (options, request = {}) =>
      toyModel(1, 5, 1).search(devices.gpu, [{ maxTokens: 9, ...request }], { endId: 0, banned: [0], ...options });
    const controller = new AbortController();
    await expect(search({ signal: controller.signal, watch: () => controller.abort() })).rejects.toThrow('aborted');
    await expect(search({ watch: () => expect.fail('mine') })).rejects.toThrow('mine');
    await expect(search({ width: 0 })).rejects.toThrow('from 1 to 256');
    await expect(search({ count: 5 })).rejects.toThrow('from 1 to 4');
    await expect(search({ lengthPenalty: Number.NaN })).rejects.toThrow('length penalty');
    await expect(search({}, { maxTokens: 0 })).rejects.toThrow('maxTokens');
    await expect(search({}, { allowed: [5] })).rejects.toThrow('5 is not one of the 5 tokens');
  });

  async function checkRanking(gpu: Gpu, scores: Matrix, k: number, labelled = false) {
    const columns = scores[0].length;
    const label = (column: number) => (labelled ? 3 * column + 1 : column);
    const labels = labelled ? Uint32Array.from(times(columns, label)) : undefined;
    const ranker = new Ranker(gpu, columns, { labels, banned: [label(columns - 1)] });
    const evens = times(Math.ceil(columns / 2), (half) => label(2 * half));
    const rows = scores.map((_, row) => ({ wanted: label(row % columns), allowed: row % 2 ? evens : undefined }));
    const predictions = await gpu.scope(() => ranker.predict(upload(gpu, scores), k, rows));
    ranker.dispose();
    for (const [row, { best, logProbability }] of predictions.entries()) {
      const twin = logSoftmax(scores[row]);
      const open = times(columns - 1, (c) => c).filter((c) => scores[row][c] > -1e29 && !(row % 2 && c % 2));
      const order = open.sort((a, b) => scores[row][b] - scores[row][a] || a - b).slice(0, k);
      expect(best.map(({ token }) => token)).toEqual(order.map(label));
      expectClose(
        [...best.map((pick) => pick.logProbability), logProbability],
        [...order, row % columns].map((c) => twin[c]),
      );
    }
  }

  test.each([
    [3, 1, 2],
    [2, 33, 40],
    [5, 1001, 7],
    [2, 60_000, 5],
  ])('ranking %i x %i, best %i', (rows, columns, k) => checkRanking(devices.gpu, randomMatrix(rows, columns, 1, 4), k));

  test('ranking with ties, huge and impossible scores, labels, and in pieces', async () => {
    await checkRanking(devices.gpu, [times(300, (c) => c % 3), times(300, () => 7)], 6);
    await checkRanking(devices.gpu, [times(300, (c) => (c % 70 ? -1e30 : c)), times(300, (c) => 1e4 + c)], 6);
    await checkRanking(devices.gpu, randomMatrix(4, 100, 2), 3, true);
    await checkRanking(devices.cramped, randomMatrix(150, 50, 3), 3);
  });
});
