// Gathers a checkpoint's tensors under the names and shapes of core's Transformer.

import {
  checkModelData,
  type Pretrained,
  type PretrainedTensor,
  readPretrainedWeights,
  stackTensors,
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
    weights.set(name, { shape, data: stackTensors(tensors, table ? [table] : sourcesOf(name), shape) });
  }
  return { network, weights, tensors };
}

function sameTensor(a: PretrainedTensor | undefined, b: PretrainedTensor | undefined): boolean {
  if (!a || !b || a.shape.join() !== b.shape.join()) return false;
  const values = b.values();
  return a.values().every((value, i) => value === values[i]);
}
