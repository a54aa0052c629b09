// A model inside another. One that needs exactly another's weights carries a copy, since starters are retrained.

import { z } from 'zod';
import { checkModelData } from './json.ts';
import { dependenciesSchema } from './manifest.ts';
import { type Model, WEIGHT_STORAGES } from './model.ts';

const carriedSchema = z.object({
  plugin: z.string(),
  architecture: z.string(),
  settings: z.record(z.string(), z.unknown()),
  languages: z.array(z.string()),
  storage: z.enum(WEIGHT_STORAGES),
  dependencies: dependenciesSchema.optional(),
});

/**
 * The model with `part` inside it: as `settings[role]`, and as weights and files whose names start with `role.`.
 * It takes on the part's dependencies, licence and credit, and the finer storage of the two if both have weights.
 */
export function withCarried(model: Model, role: string, part: Model): Model {
  const both = [model, part];
  const merged = <T>(own: Map<string, T>, carried: Map<string, T>) =>
    new Map([...own, ...Array.from(carried, ([name, value]) => [`${role}.${name}`, value] as const)]);
  const joined = (field: 'licence' | 'credit') =>
    [...new Set(both.flatMap(({ info }) => info[field] ?? []))].join('; ') || undefined;
  const storages = both.flatMap(({ info, weights }) => (weights.size > 0 ? info.storage : []));
  return {
    info: {
      ...model.info,
      // The list runs from fine to coarse.
      storage: WEIGHT_STORAGES.find((storage) => storages.includes(storage)) ?? model.info.storage,
      settings: { ...model.info.settings, [role]: carriedSchema.parse(part.info) },
      dependencies: { ...model.info.dependencies, ...part.info.dependencies },
      licence: joined('licence'),
      credit: joined('credit'),
    },
    weights: merged(model.weights, part.weights),
    files: merged(model.files, part.files),
  };
}

/** What `withCarried` put in. Run it with the context's `loadModel`. */
export function carriedModel({ info, weights, files }: Model, role: string): Model {
  const own = <T>(entries: Map<string, T>) =>
    new Map(
      [...entries].flatMap(([name, value]) =>
        name.startsWith(`${role}.`) ? [[name.slice(role.length + 1), value] as const] : [],
      ),
    );
  const carried = checkModelData(carriedSchema, info.settings[role], `The model's ${role}`);
  return { info: carried, weights: own(weights), files: own(files) };
}
