// Gives a command the flags of a plugin. Which plugin is known only from the command's first argument,
// so that is found and resolved before the command line is parsed in earnest.

import { existsSync } from 'node:fs';
import { resolve as resolvePath } from 'node:path';
import type { Plugin } from '@foreword/core';
import { fileLines } from '@foreword/text/node';
import { type Command, Option } from 'commander';
import { describeModel, fetchModel, loadPlugin } from 'foreword/node';
import { z } from 'zod';
import type { Invocation } from './invocation.ts';
import { fileOutput } from './output.ts';
import { showLogEntry, showProgress } from './progress.ts';

/** A hub id becomes its folder in the cache, with progress if it has to be imported. Any other model stays as it is. */
export function fetched(model: string, plugins: readonly Plugin[], language?: string): Promise<string> {
  return fetchModel(model, { plugins, language, progress: showProgress, log: showLogEntry });
}

export async function pluginOfModel(model: string, plugins: readonly Plugin[], language?: string): Promise<Plugin> {
  return loadPlugin((await describeModel(await fetched(model, plugins, language))).plugin, plugins);
}

/** Adds --language, unless the plugin has an option of that name. The function that it returns gives its value. */
export function addLanguageFlag(command: Command, schema?: z.ZodObject): () => string | undefined {
  if (schema?.shape.language) return () => undefined;
  command.option('--language <pair>', 'such as en-fr, for a model that translates several');
  return () => command.getOptionValue('language');
}

/**
 * The plugin that the first argument leads to, or `undefined` if there is no argument.
 * `blank` is a command with only its common flags; parsing uses it up.
 */
export async function findPlugin(
  blank: Command,
  { args, plugins }: Invocation,
  resolve: (name: string, plugins: readonly Plugin[], language?: string) => Promise<Plugin | undefined>,
): Promise<Plugin | undefined> {
  if (!blank.options.some(({ long }) => long === '--language')) addLanguageFlag(blank);
  const { operands, unknown } = blank.exitOverride().parseOptions(args);
  const { language } = blank.opts();
  if (operands[0] !== undefined) return resolve(operands[0], plugins, language);
  // After a flag that is not known yet, a word may be either that flag's value or the argument.
  const words = unknown.filter((word) => !word.startsWith('-'));
  const mayBeOnHub = (word: string) => word.includes('/') && !existsSync(word);
  for (const word of words.filter((own) => !mayBeOnHub(own))) {
    const plugin = await resolve(word, plugins, language).catch(() => undefined);
    if (plugin) return plugin;
  }
  // The hub is asked only if nothing here is a model, and then the user needs to hear why it failed.
  let failure: unknown;
  for (const word of words.filter(mayBeOnHub)) {
    try {
      return await resolve(word, plugins, language);
    } catch (error) {
      failure ??= error;
    }
  }
  if (failure) throw failure;
  return undefined;
}

/** Adds a flag for each field, and returns a function that gives the values of those that were typed. */
export function addSchemaFlags(
  command: Command,
  schema: z.ZodObject = z.object({}),
  group = "The plugin's options:",
): () => Record<string, unknown> {
  const { properties = {} } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  const attributes = new Map<string, string>();
  for (const [key, property] of Object.entries(properties)) {
    const field = typeof property === 'boolean' ? {} : property;
    const name = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const help = [field.description, 'default' in field && `(default: ${JSON.stringify(field.default)})`];
    const isSwitch = field.type === 'boolean';
    const value = field.corpus || field.output ? 'file' : (field.enum?.join('|') ?? field.type ?? 'value');
    const flag = isSwitch ? `--${name}` : `--${name} <${value}>`;
    const option = new Option(flag, help.filter(Boolean).join(' ')).helpGroup(group);
    command.addOption(isSwitch ? option : option.argParser((text) => parseValue(text, field)));
    if (isSwitch) command.addOption(new Option(`--no-${name}`).hideHelp());
    attributes.set(key, option.attributeName());
  }
  return () =>
    Object.fromEntries(
      [...attributes]
        .map(([key, attribute]) => [key, command.getOptionValue(attribute)])
        .filter(([, value]) => value !== undefined)
        .map(([key, value]) => [key, value instanceof FileName ? value.open(command) : value]),
    );
}

/** Options from a config file in `folder`, where a corpus is given as the path of its file. */
export function openCorpusOptions(schema: z.ZodObject | undefined, options: Record<string, unknown>, folder: string) {
  const isPath = (key: string, value: unknown): value is string =>
    typeof value === 'string' && schema?.shape[key]?.meta()?.corpus === true;
  return Object.fromEntries(
    Object.entries(options).map(([key, value]) => [
      key,
      isPath(key, value) ? fileLines(resolvePath(folder, value)) : value,
    ]),
  );
}

/** Opened only once all flags are parsed, since --encoding may come later. */
class FileName {
  readonly open: (command: Command) => unknown;

  constructor(path: string, isOutput: boolean) {
    this.open = (command) => (isOutput ? fileOutput(path, command.args) : fileLines(path, command.opts()));
  }
}

/** Only converts. The plugin's schema then accepts or refuses the value. */
function parseValue(text: string, { type, items, corpus, output }: z.core.JSONSchema.JSONSchema): unknown {
  if (corpus || output) return new FileName(text, output === true);
  if (type === 'string') return text;
  if (type === 'number' || type === 'integer') return text.trim() === '' ? text : Number(text);
  if (type === 'array') {
    const item = typeof items === 'object' && !Array.isArray(items) ? items : {};
    return text.split(',').map((part) => parseValue(part, item));
  }
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
