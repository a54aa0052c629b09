// What a plugin takes out of a model as it loads it.

import type { z } from 'zod';
import { ModelError } from '../errors.ts';
import { checkModelData } from './json.ts';
import type { Model } from './model.ts';

/** The settings of a model that has one of the `architectures`. */
export function readSettings<Schema extends z.ZodType>(
  { info }: Model,
  architectures: readonly string[],
  schema: Schema,
): z.output<Schema> {
  if (!architectures.includes(info.architecture)) {
    throw new ModelError(`This version of Foreword cannot run the architecture "${info.architecture}".`);
  }
  return checkModelData(schema, info.settings, "The model's configuration");
}

export function modelFile({ files }: Pick<Model, 'files'>, name: string): Uint8Array {
  const bytes = files.get(name);
  if (!bytes) throw new ModelError(`The model has no ${name}.`);
  return bytes;
}
