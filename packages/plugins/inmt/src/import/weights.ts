// Gathers a checkpoint's tensors under the names and shapes of core's Transformer.

import {
  checkModelData,
  ModelError,
  type Pretrained,
  type PretrainedTensor,
  readPretrainedWeights,
  type TransformerSettings,
  transformerSettings,
  transformerShapes,
  type Weights,
} from '@foreword/core';
import type { z } from 'zod';

type Tensors = ReadonlyMap<string, PretrainedTensor>;

/** How a family of checkpoints names its tensors. */
export interface Naming {
  /** A file may keep a tied table under any one of its names. */
  tables: { shared: string; source: string; target: string; output: string };
  /** The tensors that, stacked by rows, make one of our weights other than a table. */
  sourcesOf(name: string): string[];
}

/** Which tables are tied is read from the weights, since config.json often does not say. */
export async function convertWeights(
  pretrained: Pretrained,
  settings: z.input<typeof transformerSettings>,
  { tables, sourcesOf }: Naming,
): Promise<{ network: TransformerSettings; weights: Weights; tensors: Tensors }> {
  const untied = checkModelData(transformerSettings, { ...settings, sharedEmbeddings: false }, 'config.json');
  const tensors = await readPretrainedWeights(pretrained);
  const firstPresent = (...names: string[]) => names.find((name) => tensors.has(name)) ?? names[0]!;
  const target = firstPresent(tables.target, tables.shared, tables.output, tables.source);
  const source = firstPresent(tables.source, tables.shared, target);
  const output = firstPresent(tables.output, target);
  const isTarget = (name: string) => name === target || sameTensor(tensors.get(name), tensors.get(target));
  const network = {
    ...untied,
    sharedEmbeddings: untied.sourceVocabulary === untied.targetVocabulary && isTarget(source),
    tiedOutput: isTarget(output),
  };

  const tableSources: Record<string, string> = {
    'embedding.weight': target,
    'sourceEmbedding.weight': source,
    'output.weight': output,
  };
  const weights: Weights = new Map();
  for (const [name, shape] of transformerShapes(network)) {
    const table = tableSources[name];
    weights.set(name, { shape, data: stack(tensors, table ? [table] : sourcesOf(name), shape) });
  }
  return { network, weights, tensors };
}

function sameTensor(a: PretrainedTensor | undefined, b: PretrainedTensor | undefined): boolean {
  if (!a || !b || a.shape.join() !== b.shape.join()) return false;
  const values = b.values();
  return a.values().every((value, i) => value === values[i]);
}

/** One of our vectors may be a matrix in the checkpoint, as Marian's output bias and T5's position bias are. */
function stack(tensors: Tensors, names: string[], [rows = 0, columns]: number[]): Float32Array {
  const expected = columns === undefined ? [rows / names.length] : [rows / names.length, columns];
  const parts = names.map((name) => {
    const tensor = tensors.get(name);
    if (!tensor) throw new ModelError(`it has no weight "${name}".`);
    const found = columns === undefined ? [tensor.shape.reduce((product, size) => product * size, 1)] : tensor.shape;
    if (found.join() !== expected.join()) {
      throw new ModelError(`"${name}" has the shape [${tensor.shape}], but config.json implies [${expected}].`);
    }
    return tensor.values();
  });
  if (parts.length === 1) return parts[0]!;
  const stacked = new Float32Array(rows * (columns ?? 1));
  for (const [index, part] of parts.entries()) stacked.set(part, index * part.length);
  return stacked;
}
