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
  /** Which tables config.json says are the target's. */
  ties: { source: boolean; output: boolean };
  /** The tensors that, stacked by rows, make one of our weights other than a table. */
  sourcesOf(name: string): string[];
}

/** A table that config.json ties is not read: published checkpoints have had stale ones. Equal tables are kept once. */
export async function convertWeights(
  pretrained: Pretrained,
  settings: z.input<typeof transformerSettings>,
  { tables, ties, sourcesOf }: Naming,
): Promise<{ network: TransformerSettings; weights: Weights; tensors: Tensors }> {
  const untied = checkModelData(transformerSettings, { ...settings, sharedEmbeddings: false }, 'config.json');
  const tensors = await readPretrainedWeights(pretrained);
  const firstPresent = (...names: string[]) => names.find((name) => tensors.has(name)) ?? names[0]!;
  const target = ties.source
    ? firstPresent(tables.shared, tables.target, tables.source, tables.output)
    : firstPresent(tables.target, tables.output, tables.shared);
  const source = ties.source ? target : firstPresent(tables.source, tables.shared);
  const output = ties.output ? target : firstPresent(tables.output, target);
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
