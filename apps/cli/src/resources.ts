// --glossary and --memory, which every command that runs a translator takes.

import { ForewordError, type ModelInfo } from '@foreword/core';
import { fileLines } from '@foreword/text/node';
import type { Command } from 'commander';
import { type ResourceData, readResources, withLanguage } from 'foreword';
import { say } from './progress.ts';
import { listFlag, type SessionFlags } from './session.ts';

export interface ResourceFlags extends Pick<SessionFlags, 'encoding'> {
  glossary?: string[];
  memory?: string[];
}

export function withResourceFlags(command: Command): Command {
  return command
    .option('--glossary <file>', 'terms for a translator to use: CSV, TSV or TBX; may be repeated', listFlag())
    .option('--memory <file>', 'earlier translations to follow: TMX, XLIFF, PO or TSV; may be repeated', listFlag());
}

export const resourcePaths = ({ glossary = [], memory = [] }: ResourceFlags) => [...glossary, ...memory];

/** For the pair that the model is to be loaded for. `undefined` if no file was named. */
export async function readResourceFlags(
  flags: ResourceFlags,
  info: ModelInfo,
  language?: string,
): Promise<ResourceData | undefined> {
  if (resourcePaths(flags).length === 0) return undefined;
  const [source, target] = withLanguage({ info }, language).info.languages;
  if (!source || !target)
    throw new ForewordError(`--glossary and --memory are for translators, and this is a ${info.plugin} model.`);
  const open = (paths: string[] = []) => paths.map((path) => fileLines(path, flags));
  const data = await readResources({ glossaries: open(flags.glossary), memories: open(flags.memory) }, [
    source,
    target,
  ]);
  const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;
  if (flags.glossary) say(`Glossary: ${counted(data.terms.length, 'term')}`);
  if (flags.memory) say(`Memory: ${counted(data.pairs.length, 'segment')}`);
  return data;
}
