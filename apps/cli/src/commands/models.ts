// `foreword models`: lists the starter models, or describes model folders. It needs no GPU.

import { describeLanguages } from '@foreword/text';
import { tableLines } from '@foreword/text/table';
import { Command } from 'commander';
import { describeModel, listModels, type ModelDescription } from 'foreword';
import type { Invocation } from '../invocation.ts';
import { printLines } from '../output.ts';
import { fetched } from '../plugin-flags.ts';

const HEADINGS = ['MODEL', 'PLUGIN', 'LANGUAGES', 'SIZE', 'LICENCE', 'DESCRIPTION'];

export function modelsCommand({ plugins }: Invocation): Command {
  return new Command('models')
    .description('List the starter models, or describe the models named')
    .argument('[models...]', "starter models' names, model folders or hub ids")
    .option('--json', 'print all that is known of each model, as JSON Lines')
    .action(async (names: string[], { json }: { json?: boolean }) => {
      const models = names.length > 0 ? [] : await listModels();
      for (const name of names) {
        await fetched(name, plugins);
        models.push(await describeModel(name));
      }
      await printLines(
        json ? models.map((model) => JSON.stringify(model)) : tableLines([HEADINGS, ...models.map(modelRow)]),
      );
    });
}

function modelRow(model: ModelDescription): string[] {
  const { name, plugin, bytes, licence = '', description = '' } = model;
  return [name, plugin, describeLanguages(model), `${(bytes / 2 ** 20).toFixed(1)} MiB`, licence, description];
}
