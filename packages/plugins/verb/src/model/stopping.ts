// When to commit to the best verb. Its probability will not do: a sentence has many chances to pass a threshold, and
// a wrong guess needs only one. So the rule scores a guess by more than that, and has a cut for each accuracy.
// It sees one prefix alone, so that a batch and a stream agree and neither scores any more prefixes.

import { checkModelData, type Model, parseModelJson } from '@foreword/core';
import type { Token } from '@foreword/text';
import { z } from 'zod';
import { encodeTokens, type Specification } from './open.ts';
import { bestIndices } from './scoring.ts';

export const STOPPING_FILE = 'stopping.json';
export const DEFAULT_THRESHOLD = 0.5;

export const thresholdOption = z
  .number()
  .gt(0)
  .max(1)
  .optional()
  .describe(`The share of commitments that must be right (default: ${DEFAULT_THRESHOLD})`);

/** Nothing less likely is committed to, which leaves most prefixes out of the fit. */
const MIN_PROBABILITY = 0.1;
/** Keeps log odds finite. */
const SMOOTHING = 1e-4;
/** The weights of `Evidence.features` that go by the best verb's probability alone. */
export const PLAIN_WEIGHTS: readonly number[] = [0, 1, 0, 0, 0, 0];

/** What the rule knows of one guess. */
export interface Evidence {
  /** The ids of the best verb and of the last token. */
  verb: number;
  token: number;
  /** 1; the log odds of the best verb, the second best, other and none; the log of the prefix's length. */
  features: number[];
}

/** A logistic regression for whether a guess is right. */
export interface Judge {
  weights: number[];
  /** Biases, by id. */
  verbs: Map<number, number>;
  tokens: Map<number, number>;
}

export interface StoppingRule extends Judge {
  /** `cuts[i]` is the least score at which first commitments are right i + 1 percent of the time. Up to 100 of them. */
  cuts: number[];
}

/** The verb to commit to after these tokens, if any. */
export type Stop = (tokens: readonly Token[], logProbabilities: Float32Array) => number | undefined;

export function evidenceOf(
  specification: Specification,
  tokens: readonly Token[],
  logProbabilities: Float32Array,
): Evidence | undefined {
  const { verbs, other, none } = specification.lexicon;
  const [verb, second] = bestIndices(logProbabilities, verbs.length, 2);
  const probabilities = [verb, second, other, none].map((id) =>
    id === undefined ? 0 : Math.exp(logProbabilities[id]!),
  );
  if (verb === undefined || probabilities[0]! < MIN_PROBABILITY) return undefined;
  const logOdds = probabilities.map((probability) =>
    Math.log((probability + SMOOTHING) / (1 - probability + SMOOTHING)),
  );
  const token = encodeTokens(specification, tokens.slice(-1))[0]!;
  return { verb, token, features: [1, ...logOdds, Math.log(tokens.length)] };
}

export function scoreOf({ weights, verbs, tokens }: Judge, { verb, token, features }: Evidence): number {
  const bias = (verbs.get(verb) ?? 0) + (tokens.get(token) ?? 0);
  return features.reduce((sum, feature, index) => sum + feature * weights[index]!, bias);
}

/** Rounds the threshold up to a whole percentage. One that the dev data could not vouch for is never reached. */
export function cutFor({ cuts }: StoppingRule, threshold: number): number {
  return cuts.find((_, index) => (index + 1) / 100 >= threshold) ?? Number.POSITIVE_INFINITY;
}

const biases = z.array(z.tuple([z.int(), z.number()])).transform((pairs) => new Map(pairs));
const storedRule = z.object({
  weights: z.array(z.number()).length(PLAIN_WEIGHTS.length),
  verbs: biases,
  tokens: biases,
  cuts: z.array(z.number()).max(100),
});

export function stoppingBytes({ weights, verbs, tokens, cuts }: StoppingRule): Uint8Array {
  const stored = { weights, verbs: [...verbs], tokens: [...tokens], cuts };
  const rounded = (_: string, value: unknown) => (typeof value === 'number' ? Number(value.toFixed(4)) : value);
  return new TextEncoder().encode(JSON.stringify(stored, rounded));
}

/** Undefined for a model that was stored without a rule. */
export function readStop(model: Model, specification: Specification, threshold = DEFAULT_THRESHOLD): Stop | undefined {
  const bytes = model.files.get(STOPPING_FILE);
  if (!bytes) return undefined;
  const what = `The model's ${STOPPING_FILE}`;
  const rule = checkModelData(storedRule, parseModelJson(bytes, what), what);
  const cut = cutFor(rule, threshold);
  return (tokens, logProbabilities) => {
    const evidence = evidenceOf(specification, tokens, logProbabilities);
    return evidence && scoreOf(rule, evidence) >= cut ? evidence.verb : undefined;
  };
}
