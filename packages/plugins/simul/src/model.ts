// A simul model holds a translator, names or holds a verb model or a parser, and keeps a policy's settings.

import { type Model, readSettings, WEIGHT_STORAGES } from '@foreword/core';
import { z } from 'zod';
import { type Policy, policySchema } from './policy.ts';

const ARCHITECTURE = 'simul.v1';

const heldSchema = z.object({
  plugin: z.string(),
  architecture: z.string(),
  settings: z.record(z.string(), z.unknown()),
  languages: z.array(z.string()),
  storage: z.enum(WEIGHT_STORAGES),
  dependencies: z.record(z.string(), z.string()).optional(),
});
const settingsSchema = z.object({
  policy: policySchema,
  translator: heldSchema,
  anticipator: z.union([z.string(), heldSchema]).optional(),
});

export interface Composition {
  translator: Model;
  /** A string is the name of a starter model. */
  anticipator?: Model | string;
  policy: Policy;
}

type Role = 'translator' | 'anticipator';

function withoutRole<T>(role: Role, entries: Map<string, T>): Map<string, T> {
  return new Map(
    [...entries].flatMap(([name, value]) =>
      name.startsWith(`${role}.`) ? [[name.slice(role.length + 1), value]] : [],
    ),
  );
}

export function unpack(model: Model): Composition {
  const { weights, files } = model;
  const { policy, translator, anticipator } = readSettings(model, [ARCHITECTURE], settingsSchema);
  const held = (role: Role, info: Model['info']) => ({
    info,
    weights: withoutRole(role, weights),
    files: withoutRole(role, files),
  });
  return {
    policy,
    translator: held('translator', translator),
    anticipator: typeof anticipator === 'object' ? held('anticipator', anticipator) : anticipator,
  };
}

/** `pins` has the hash of an anticipator that is a starter. */
export function pack({ policy, translator, anticipator }: Composition, pins: Record<string, string>): Model {
  const held = Object.entries({ translator, ...(typeof anticipator === 'object' && { anticipator }) });
  const withRoles = <T>(entriesOf: (model: Model) => Map<string, T>) =>
    new Map(
      held.flatMap(([role, model]) =>
        [...entriesOf(model)].map(([name, value]) => [`${role}.${name}`, value] as const),
      ),
    );
  const infos = held.map(([, { info }]) => info);
  const joined = (field: 'licence' | 'credit') =>
    [...new Set(infos.flatMap((info) => info[field] ?? []))].join('; ') || undefined;
  return {
    info: {
      plugin: 'simul',
      architecture: ARCHITECTURE,
      languages: translator.info.languages,
      // The finest that any part with weights needs. The list runs from fine to coarse.
      storage:
        WEIGHT_STORAGES.find((storage) =>
          held.some(([, part]) => part.weights.size > 0 && part.info.storage === storage),
        ) ?? 'f32',
      settings: {
        policy,
        anticipator,
        ...Object.fromEntries(held.map(([role, { info }]) => [role, heldSchema.parse(info)])),
      },
      dependencies: Object.assign({}, pins, ...infos.map((info) => info.dependencies)),
      licence: joined('licence'),
      credit: joined('credit'),
    },
    weights: withRoles((model) => model.weights),
    files: withRoles((model) => model.files),
  };
}
