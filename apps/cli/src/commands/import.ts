// `foreword import`: stores a pretrained checkpoint as a model folder.

import { WEIGHT_STORAGES } from '@foreword/core';
import { describeLanguages, firstPair } from '@foreword/text';
import { Command, Option } from 'commander';
import { type ImportOptions, importModel, listImporters } from 'foreword/node';
import { z } from 'zod';
import { EXIT } from '../exit.ts';
import { interruptSignal } from '../interrupt.ts';
import type { Invocation } from '../invocation.ts';
import { addSchemaFlags } from '../plugin-flags.ts';
import { say, showLogEntry, showProgress } from '../progress.ts';

export async function importCommand({ plugins }: Invocation): Promise<Command> {
  const importers = await listImporters(plugins);
  const command = new Command('import')
    .description(`Store a pretrained checkpoint (${[...importers.keys()].join(', ')}) as a model folder`)
    .argument('<checkpoint>', 'an id on the Hugging Face hub, such as Helsinki-NLP/opus-mt-fr-en, or a folder')
    .requiredOption('--out <folder>', 'the model folder')
    .addOption(new Option('--storage <type>', 'of the weights').choices(WEIGHT_STORAGES).default('f32'))
    .option('--revision <name>', 'a branch, tag or commit on the hub (default: main)');
  // Which importer runs is known only once the checkpoint is open, so the flags of all are offered.
  const fields = [...importers.values()].flatMap(({ options }) => Object.entries(options?.shape ?? {}));
  const importerOptions = addSchemaFlags(command, z.object(Object.fromEntries(fields)));

  return command.action(async (source: string, { out, storage, revision }: ImportOptions) => {
    const signal = interruptSignal();
    const host = { plugins, options: importerOptions(), signal, progress: showProgress, log: showLogEntry };
    try {
      const info = await importModel(source, { ...host, out, storage, revision });
      say(`Saved the model for ${describeLanguages(info)} in ${out}.`);
      if (info.pairs && info.languages.length === 0)
        say(`Choose a pair when you use it, as in --language ${firstPair(info).join('-')}.`);
    } catch (error) {
      if (!signal.aborted) throw error;
      say('Stopped. Files that were downloaded whole are kept in the cache.');
      process.exitCode = EXIT.interrupted;
    }
  });
}
