// `foreword build-site`: the web app as a static site, with the user's plugins and models. It needs no GPU.

import { Command } from 'commander';
import { describeModel, loadPlugin } from 'foreword';
import type { Invocation } from '../invocation.ts';
import { fetched } from '../plugin-flags.ts';
import { say } from '../progress.ts';

export function buildSiteCommand({ plugins, pluginSources }: Invocation): Command {
  return new Command('build-site')
    .description('Build the web app as a static site, with any plugins and models')
    .argument('[models...]', 'model folders or hub ids, to offer beside the starter models')
    .requiredOption('--out <folder>', 'a new or empty folder, or an earlier site')
    .option('--hub-url <url>', 'a mirror of the Hugging Face hub, for the site to import from')
    .action(async (sources: string[], { out, hubUrl }: { out: string; hubUrl?: string }) => {
      const models: string[] = [];
      for (const source of sources) models.push(await fetched(source, plugins));
      // A model whose plugin is missing would otherwise fail only in a visitor's browser.
      for (const model of models) await loadPlugin((await describeModel(model)).plugin, plugins);
      const { buildSiteWith } = await import('../plugins/site.ts');
      await buildSiteWith(pluginSources, { out, models, hubUrl });
      say(`Built the site in ${out}. Any static host can serve it, by HTTPS or on localhost.`);
    });
}
