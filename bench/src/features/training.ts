// Times training from files to a saved model.
import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Gpu } from '@foreword/core';
import { fileLines } from '@foreword/text/node';
import { train } from 'foreword/node';
import type { Feature } from './features.ts';
import { runCli } from './processes.ts';

/** Writes the training files for a text in each of the feature's languages, and gives a way to train on them by each interface. */
export async function prepareTraining(feature: Feature, texts: string[][], scratch: string) {
  const { plugin, model, labels, training: options } = feature;
  const folder = await mkdtemp(join(scratch, plugin));
  let files = feature.languages.map((language) => join(folder, language));
  for (const [index, file] of files.entries()) await writeFile(file, texts[index]!.join('\n'));
  if (labels) {
    const labelled = join(folder, labels);
    await runCli('predict', model, ...files, '--format', labels, '--output', labelled);
    files = [labelled];
  }
  const config = join(folder, 'config.json');
  await writeFile(config, JSON.stringify(options));
  const language = feature.languages.join('-');
  return {
    library: (gpu: Gpu) =>
      train(plugin, {
        gpu,
        language,
        options,
        train: files.map((file) => fileLines(file)),
        out: join(folder, 'library'),
      }),
    cli: () =>
      runCli(
        'train',
        plugin,
        '--language',
        language,
        '--config',
        config,
        '--out',
        join(folder, 'cli'),
        '--train',
        ...files,
      ),
  };
}
