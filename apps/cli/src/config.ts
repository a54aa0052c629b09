// The file that --config names. It is never looked for, because the plugins that it lists are code.

import { dirname, resolve } from 'node:path';
import { ForewordError, messageOf } from '@foreword/core';
import { readLines } from '@foreword/text/node';
import { z } from 'zod';

export const seedSchema = z.uint32();
export const minutesSchema = z.number().positive();

const configSchema = z.looseObject({
  plugins: z.array(z.string()).optional(),
  /** For `serve`: load options by the model's name. */
  models: z.record(z.string(), z.record(z.string(), z.unknown())).optional(),
  seed: seedSchema.optional(),
  maxMinutes: minutesSchema.optional(),
  description: z.string().optional(),
  licence: z.string().optional(),
  credit: z.string().optional(),
});

export interface Config {
  values: z.output<typeof configSchema>;
  /** Where its relative paths start. */
  folder: string;
}

export async function readConfig(path: string | undefined): Promise<Config> {
  if (path === undefined) return { values: {}, folder: resolve() };
  let text = '';
  for await (const line of readLines(path)) text += `${line}\n`;
  try {
    return { values: configSchema.parse(JSON.parse(text)), folder: dirname(resolve(path)) };
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new ForewordError(`${path} is not a JSON object of options: ${reason}`);
  }
}

/** All keys but Foreword's own. */
export function trainingOptions({ values }: Config): Record<string, unknown> {
  return Object.fromEntries(Object.entries(values).filter(([key]) => !Object.hasOwn(configSchema.shape, key)));
}
