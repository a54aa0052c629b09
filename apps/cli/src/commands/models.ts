// `foreword models`: lists the starter models, or describes model folders. It needs no GPU.

import { Command } from 'commander';
import { describeModel, listModels, type ModelDescription } from 'foreword';
import { printLines } from '../output.ts';
import { tableLines } from '../table.ts';

const HEADINGS = ['MODEL', 'PLUGIN', 'LANGUAGES', 'SIZE', 'LICENCE', 'DESCRIPTION'];

export function modelsCommand(): Command {
  return new Command('models')
    .description('List the starter models, or describe the models named')
    .argument('[models...]', "starter models' names or model folders")
    .option('--json', 'print all that is known of each model, as JSON Lines')
    .action(async (names: string[], { json }: { json?: boolean }) => {
      const models = await (names.length > 0 ? Promise.all(names.map(describeModel)) : listModels());
      await printLines(
        json ? models.map((model) => JSON.stringify(model)) : tableLines([HEADINGS, ...models.map(modelRow)]),
      );
    });
}

function modelRow({ name, plugin, languages, bytes, licence = '', description = '' }: ModelDescription): string[] {
  return [name, plugin, languages.join('-'), `${(bytes / 2 ** 20).toFixed(1)} MiB`, licence, description];
}
