// Beam search by T5 on ONNX Runtime's CPU builds, with int8 weights and activations. Sentences of like length go in a
// batch and leave it as they end. A sentence's hypotheses share its encoder's output, and ranking is in the graph.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decodeWeights, type Weights } from '@foreword/core';
import type * as Runtime from 'onnxruntime-web';
import { biasPlaces } from '../../packages/core/src/transformer/positions.ts';
import { stackOf } from '../../packages/core/src/transformer/settings.ts';
import { countTokens, type News } from '../src/protocol.ts';
import type { Run } from '../src/serve.ts';
import { encoderModel, searchModel } from './onnx-transformer.ts';

type Tensors = Record<string, Runtime.Tensor>;
interface Hypothesis {
  tokens: number[];
  total: number;
}

const MASKED = -1e30;
const times = <T>(count: number, make: (at: number) => T) => Array.from({ length: count }, (_, at) => make(at));

/** [heads, queries, keys], for queries from the position `first` on. */
function positionBias({ settings }: News, weights: Weights, side: 'encoder' | 'decoder', first: number, keys: number) {
  const { heads } = settings;
  const [table, places] = [weights.get(`${side}.positionBias`)!.data, biasPlaces(stackOf(settings, side), keys)];
  const [reach, queries] = [(places.length / heads - 1) / 2, keys - first];
  return new Float32Array(heads * queries * keys).map((_, at) => {
    const ahead = (at % keys) - first - (Math.floor(at / keys) % queries);
    return table[
      places[(Math.max(-reach, Math.min(reach, ahead)) + reach) * heads + Math.floor(at / keys / queries)]!
    ]!;
  });
}

export async function prepareSearch(
  ort: typeof Runtime,
  problem: News,
  options: Runtime.InferenceSession.SessionOptions,
): Promise<Run> {
  const { settings, beam, batch } = problem;
  const { heads, headSize, endId } = settings;
  const weights = decodeWeights(await readFile(join(problem.folder, 'weights.safetensors')));
  const encoder = await ort.InferenceSession.create(encoderModel(settings, weights, 'dynamic'), options);
  const decoder = await ort.InferenceSession.create(searchModel(settings, weights, beam), options);
  const integers = (values: number[], dims = [values.length]) => new ort.Tensor(Int32Array.from(values), dims);
  const eachLayer = (make: (layer: number) => Tensors): Tensors =>
    Object.assign({}, ...times(settings.decoderLayers, make));

  function keepRows({ data, dims }: Runtime.Tensor, rows: number[]): Runtime.Tensor {
    const size = data.length / dims[0]!;
    const kept = new Float32Array(rows.length * size);
    for (const [at, row] of rows.entries())
      kept.set((data as Float32Array).subarray(row * size, (row + 1) * size), at * size);
    return new ort.Tensor(kept, [rows.length, ...dims.slice(1)]);
  }

  async function encode(sources: number[][]): Promise<Tensors> {
    const length = Math.max(...sources.map((source) => source.length));
    const padded = (of: (token: number | undefined) => number) =>
      sources.flatMap((ids) => times(length, (at) => of(ids[at])));
    const padding = new ort.Tensor(Float32Array.from(padded((id) => (id === undefined ? MASKED : 0))), [
      sources.length,
      1,
      1,
      length,
    ]);
    const mask = new ort.Tensor(positionBias(problem, weights, 'encoder', 0, length), [heads, length, length]);
    const ids = integers(
      padded((id) => id ?? 0),
      [sources.length, length],
    );
    return { ...(await encoder.run({ ids, mask, padding })), padding };
  }

  async function translate(sources: number[][]): Promise<number[][]> {
    let memory = await encode(sources);
    const start = times(beam, (place): Hypothesis => ({ tokens: [], total: place === 0 ? 0 : MASKED }));
    const searches = sources.map((source) => ({
      live: start,
      best: { tokens: [] as number[], score: MASKED },
      source,
    }));
    let running = searches;
    let parents = times(sources.length * beam, () => 0);
    let cache = eachLayer((layer) => ({
      [`keys${layer}`]: new ort.Tensor(new Float32Array(), [1, heads, headSize, 0]),
      [`values${layer}`]: new ort.Tensor(new Float32Array(), [1, heads, 0, headSize]),
    }));
    for (let length = 1; running.length > 0; length++) {
      const last = running.flatMap(({ live }) => live.map(({ tokens }) => tokens.at(-1) ?? settings.startId));
      const mask = new ort.Tensor(positionBias(problem, weights, 'decoder', length - 1, length), [heads, 1, length]);
      const results = await decoder.run({
        ...memory,
        ...cache,
        mask,
        parents: integers(parents),
        ids: integers(last, [last.length, 1]),
      });
      cache = eachLayer((layer) => ({
        [`keys${layer}`]: results[`newKeys${layer}`]!,
        [`values${layer}`]: results[`newValues${layer}`]!,
      }));
      const [scores, picks] = [results.scores!.data as Float32Array, results.picks!.data as BigInt64Array];
      parents = [];
      const staying = [...running.keys()].filter((place) => {
        const search = running[place]!;
        const extended = times(beam * (beam + 1), (at) => {
          const [pick, parent] = [place * beam * (beam + 1) + at, Math.floor(at / (beam + 1))];
          return { parent, token: Number(picks[pick]), total: search.live[parent]!.total + scores[pick]! };
        }).sort((a, b) => b.total - a.total);
        const grown = ({ parent, token, total }: (typeof extended)[number]) => ({
          tokens: [...search.live[parent]!.tokens, token],
          total,
        });
        const isLast = length >= problem.maxTokens;
        const ended = extended.slice(0, beam).find(({ token }) => token === endId || isLast);
        if (ended && ended.total / length > search.best.score)
          search.best = { ...grown(ended), score: ended.total / length };
        const survivors = extended.filter(({ token }) => token !== endId).slice(0, beam);
        if (isLast || search.best.score >= survivors[0]!.total / length) return false;
        search.live = survivors.map(grown);
        parents.push(...survivors.map(({ parent }) => place * beam + parent));
        return true;
      });
      if (staying.length === running.length) continue;
      memory = Object.fromEntries(Object.entries(memory).map(([name, tensor]) => [name, keepRows(tensor, staying)]));
      running = staying.map((place) => running[place]!);
    }
    return searches.map(({ best }) => best.tokens);
  }

  const sorted = problem.sources.toSorted((a, b) => b.length - a.length);
  return async () => {
    const translations = [];
    for (let first = 0; first < sorted.length; first += batch)
      translations.push(...(await translate(sorted.slice(first, first + batch))));
    return countTokens(settings, translations);
  };
}
