// A checkpoint: one safetensors file with the weights, the optimiser's moments, the best weights and the position.

import { z } from 'zod';
import { ForewordError } from '../errors.ts';
import type { Weights } from '../model/model.ts';
import { decodeSafetensors, encodeSafetensors, type StoredTensor } from '../model/safetensors.ts';
import { fingerprint } from './fingerprint.ts';

const count = z.int().nonnegative();
const stateSchema = z.object({
  /** All that has to be the same for the run to go on, by the name that a refusal gives it. */
  identity: z.record(z.string(), z.union([z.string(), z.number()])),
  steps: count,
  tokens: count,
  /** From 0, and the batches of it that are done. */
  epoch: count,
  batches: count,
  /** The tokens seen when the last validation ran. */
  validatedTokens: count,
  validationsSinceBest: count,
  best: z.object({ score: z.number(), metrics: z.record(z.string(), z.number().catch(Number.NaN)) }).optional(),
});
export type TrainingState = z.output<typeof stateSchema>;
export type Identity = TrainingState['identity'];

const GROUPS = ['weights', 'moments', 'bestWeights'] as const;
export type Checkpoint = Record<(typeof GROUPS)[number], Weights> & { state: TrainingState };

const HEADER = 'checkpoint.v1';

/** The schema puts the state's fields in one order. */
function checksum(checkpoint: Checkpoint): string {
  return fingerprint([
    JSON.stringify(stateSchema.parse(checkpoint.state)),
    ...GROUPS.map((group) => checkpoint[group]),
  ]);
}

export function encodeCheckpoint(checkpoint: Checkpoint): Uint8Array {
  const json = new TextEncoder().encode(
    JSON.stringify({ state: stateSchema.parse(checkpoint.state), checksum: checksum(checkpoint) }),
  );
  const tensors = new Map<string, StoredTensor>([[HEADER, { shape: [json.length], data: new Int8Array(json) }]]);
  for (const group of GROUPS) {
    for (const [name, weight] of checkpoint[group]) tensors.set(`${group}/${name}`, weight);
  }
  return encodeSafetensors(tensors);
}

function parse(bytes: Uint8Array): Checkpoint {
  const tensors = decodeSafetensors(bytes);
  const header = JSON.parse(new TextDecoder().decode(tensors.get(HEADER)?.data));
  const state = stateSchema.parse(header.state);
  const checkpoint: Checkpoint = { state, weights: new Map(), moments: new Map(), bestWeights: new Map() };
  for (const [key, { shape, data }] of tensors) {
    const group = GROUPS.find((name) => key.startsWith(`${name}/`));
    if (group && data instanceof Float32Array) checkpoint[group].set(key.slice(group.length + 1), { shape, data });
  }
  if (checksum(checkpoint) !== header.checksum) throw new Error('Its checksum does not match');
  return checkpoint;
}

/** Refuses a checkpoint that is damaged, or that belongs to a run with another identity. */
export function decodeCheckpoint(bytes: Uint8Array, identity: Identity): Checkpoint {
  let checkpoint: Checkpoint;
  try {
    checkpoint = parse(bytes);
  } catch (cause) {
    throw new ForewordError('Cannot resume: the checkpoint is damaged or is not a checkpoint. Start a new run.', {
      cause,
    });
  }
  const differences = Object.entries(identity).flatMap(([name, now]) => {
    const before = checkpoint.state.identity[name];
    if (before === now) return [];
    return typeof now === 'number' ? `${name} (${before} then, ${now} now)` : name;
  });
  if (differences.length > 0) {
    throw new ForewordError(
      `Cannot resume: this run differs from the checkpoint's in ${differences.join(', ')}. ` +
        'Use the same data and settings, or start a new run.',
    );
  }
  return checkpoint;
}
