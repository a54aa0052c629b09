// A simul model holds a translator, names or holds a verb model or a parser, and keeps a policy's settings.

import { carriedModel, type Model, readSettings, withCarried } from '@foreword/core';
import { z } from 'zod';
import { DEFAULT_POLICY, type Policy, policySchema } from './policy.ts';

const ARCHITECTURE = 'simul.v1';

const settingsSchema = z.object({
  policy: policySchema.partial(),
  readsPrefixes: z.boolean().default(false),
  anticipator: z.union([z.string(), z.object({})]).optional(),
});

export interface Composition {
  translator: Model;
  /** `train simul` trained the translator on unfinished sentences too. */
  readsPrefixes: boolean;
  /** A string is the name of a starter model. */
  anticipator?: Model | string;
  policy: Policy;
}

export function unpack(model: Model): Composition {
  const { policy, readsPrefixes, anticipator } = readSettings(model, [ARCHITECTURE], settingsSchema);
  return {
    policy: { ...DEFAULT_POLICY, ...policy },
    readsPrefixes,
    translator: carriedModel(model, 'translator'),
    anticipator: typeof anticipator === 'object' ? carriedModel(model, 'anticipator') : anticipator,
  };
}

export function pack({ policy, translator, readsPrefixes, anticipator }: Composition): Model {
  const isStarter = typeof anticipator === 'string';
  const info = {
    plugin: 'simul',
    architecture: ARCHITECTURE,
    languages: translator.info.languages,
    storage: 'f32' as const,
    settings: { policy, readsPrefixes, anticipator: isStarter ? anticipator : undefined },
    // Any verbs will do for the policy, so nothing more is needed of the starter than its name.
    dependencies: isStarter ? { [anticipator]: {} } : {},
  };
  const model = withCarried({ info, weights: new Map(), files: new Map() }, 'translator', translator);
  return typeof anticipator === 'object' ? withCarried(model, 'anticipator', anticipator) : model;
}
