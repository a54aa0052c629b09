// Gathers a checkpoint's tensors under the names and shapes of core's Transformer.

import {
  type CheckpointTensor,
  checkModelData,
  openPretrainedWeights,
  type Pretrained,
  sameTensors,
  streamTensors,
  type TransformerSettings,
  transformerSettings,
  transformerShapes,
  type WeightStream,
} from '@foreword/core';
import type { z } from 'zod';

type Tensors = ReadonlyMap<string, CheckpointTensor>;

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
): Promise<{ network: TransformerSettings; weightStream: WeightStream; tensors: Tensors }> {
  const untied = checkModelData(transformerSettings, { ...settings, sharedEmbeddings: false }, 'config.json');
  const tensors = await openPretrainedWeights(pretrained);
  const firstPresent = (...names: string[]) => names.find((name) => tensors.has(name)) ?? names[0]!;
  const target = ties.source
    ? firstPresent(tables.shared, tables.target, tables.source, tables.output)
    : firstPresent(tables.target, tables.output, tables.shared);
  const source = ties.source ? target : firstPresent(tables.source, tables.shared);
  const output = ties.output ? target : firstPresent(tables.output, target);
  const isTarget = async (name: string) => {
    const [own, other] = [tensors.get(name), tensors.get(target)];
    return name === target || (own !== undefined && other !== undefined && (await sameTensors(own, other)));
  };
  const network = {
    ...untied,
    sharedEmbeddings: untied.sourceVocabulary === untied.targetVocabulary && (await isTarget(source)),
    tiedOutput: await isTarget(output),
  };

  const tableSources: Record<string, string> = {
    'embedding.weight': target,
    'sourceEmbedding.weight': source,
    'output.weight': output,
  };
  const stackings = Array.from(transformerShapes(network), ([name, shape]) => {
    const table = tableSources[name];
    return [name, { shape, sources: table ? [table] : sourcesOf(name) }] as const;
  });
  return { network, weightStream: streamTensors(tensors, new Map(stackings)), tensors };
}
