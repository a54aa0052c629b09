// Greedy decoding on ONNX Runtime Web. The encoder's output and the cache stay on the GPU, also between corrections.
import * as ort from 'onnxruntime-web/webgpu';
import type { Translation } from '../src/protocol.ts';
import type { Run } from '../src/serve.ts';
import { playTranslation, readWeights } from '../src/translator.ts';
import { decoderModel, encoderModel } from './onnx-transformer.ts';

type Tensors = Record<string, ort.Tensor>;
/** The decoder's inputs so far, which for a batch are the first sentence's, and their keys and values. */
interface Past {
  inputs: number[];
  cache: Tensors;
}

function free(tensors: Tensors): void {
  for (const tensor of Object.values(tensors)) if (tensor.location === 'gpu-buffer') tensor.dispose();
}

function tokenInputs(rows: number[][], start: number): Tensors {
  const { length } = rows[0]!;
  return {
    ids: new ort.Tensor(Int32Array.from(rows.flat()), [rows.length, length]),
    positions: new ort.Tensor(Int32Array.from({ length }, (_, at) => start + at)),
  };
}

function bestOfEachRow(logits: Float32Array, rows: number): number[] {
  const columns = logits.length / rows;
  return Array.from({ length: rows }, (_, row) => {
    let best = row * columns;
    for (let at = best; at < (row + 1) * columns; at++) if (logits[at]! > logits[best]!) best = at;
    return best - row * columns;
  });
}

export async function prepareTranslation(problem: Translation, int8: boolean): Promise<Run> {
  const { settings } = problem;
  const weights = readWeights(problem);
  const options = { executionProviders: ['webgpu'], preferredOutputLocation: 'gpu-buffer' } as const;
  const encoder = await ort.InferenceSession.create(
    encoderModel(settings, weights, int8 ? 'blocks' : 'float'),
    options,
  );
  const decoder = await ort.InferenceSession.create(
    decoderModel(settings, weights, int8 ? 'blocks' : 'float'),
    options,
  );
  const eachLayer = (make: (layer: number) => Tensors): Tensors =>
    Object.assign({}, ...Array.from({ length: settings.decoderLayers }, (_, layer) => make(layer)));

  return playTranslation(problem, async (sources) => {
    const batch = sources.length;
    const memory = await encoder.run(tokenInputs(sources, 0));
    const none = (...dims: number[]) => new ort.Tensor(new Float32Array(), [batch, settings.heads, ...dims]);
    const empty = eachLayer((layer) => ({
      [`keys${layer}`]: none(settings.headSize, 0),
      [`values${layer}`]: none(0, settings.headSize),
    }));

    async function advance({ inputs, cache }: Past, rows: number[][]) {
      const [start, added] = [inputs.length, rows[0]!.length];
      const total = start + added;
      const hidden = (at: number) => at % total > start + Math.floor(at / total);
      const mask = Float32Array.from({ length: added * total }, (_, at) => (hidden(at) ? -1e30 : 0));
      const feeds = { ...memory, ...cache, ...tokenInputs(rows, start), mask: new ort.Tensor(mask, [added, total]) };
      const results = await decoder.run(feeds);
      const grown = eachLayer((layer) => ({
        [`keys${layer}`]: results[`newKeys${layer}`]!,
        [`values${layer}`]: results[`newValues${layer}`]!,
      }));
      const best = bestOfEachRow((await results.logits!.getData(true)) as Float32Array, batch);
      return { inputs: [...inputs, ...rows[0]!], cache: grown, best };
    }

    let typed: Past = { inputs: [], cache: empty };
    return {
      async continue(prefix, steps) {
        const inputs = [settings.startId, ...prefix];
        const past = typed.inputs.every((token, at) => token === inputs[at]) ? typed : { inputs: [], cache: empty };
        let state = await advance(past, new Array(batch).fill(inputs.slice(past.inputs.length)));
        free(typed.cache);
        typed = state;
        const chosen = [state.best];
        while (chosen.length < steps) {
          const before = state;
          state = await advance(
            before,
            before.best.map((token) => [token]),
          );
          if (before !== typed) free(before.cache);
          chosen.push(state.best);
        }
        if (state !== typed) free(state.cache);
        return sources.flatMap((_, sentence) => chosen.map((step) => step[sentence]!));
      },
      dispose: () => free({ ...memory, ...typed.cache }),
    };
  });
}
