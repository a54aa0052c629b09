// `foreword serve`: every model over HTTP and WebSocket, and the web app.

import { once } from 'node:events';
import { ForewordError } from '@foreword/core';
import { firstPair } from '@foreword/text';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { loadPlugin } from 'foreword';
import { z } from 'zod';
import { type Catalogue, openCatalogue } from '../catalogue.ts';
import { interruptSignal } from '../interrupt.ts';
import type { Invocation } from '../invocation.ts';
import { openCorpusOptions } from '../plugin-flags.ts';
import { say } from '../progress.ts';
import { type ResourceFlags, withResourceFlags } from '../resources.ts';
import { Device } from '../serve/device.ts';
import { openResources } from '../serve/resources.ts';
import type { ServerSettings } from '../serve/server.ts';
import { gpuCommand, listFlag, numberFlag, openAdapter, type SessionFlags } from '../session.ts';

interface ServeFlags extends SessionFlags, ResourceFlags, Omit<ServerSettings, 'site'> {
  starters: boolean;
}

export function serveCommand(invocation: Invocation): Command {
  const count = numberFlag(z.int().min(1));
  return withResourceFlags(gpuCommand('serve'))
    .description('Serve the web app, and every model over HTTP and WebSocket')
    .argument('[models...]', 'model folders or hub ids, to offer beside the starter models')
    .option('--port <n>', '0 takes any free port', numberFlag(z.int().min(0).max(65_535)), 5000)
    .option('--host <address>', 'to listen on; any but loopback needs a token', '127.0.0.1')
    .addOption(new Option('--token <secret>', 'that clients must send').env('FOREWORD_TOKEN'))
    .option('--allow-host <name>', 'another Host name to answer to; may be repeated', listFlag(parseHostName))
    .option('--allow-origin <url>', 'another site whose pages may call; may be repeated', listFlag(parseOrigin))
    .option('--client-header <name>', 'in which a proxy names the client, such as X-Forwarded-For', parseHeaderName)
    .option('--no-starters', 'offer only the models named')
    .option('--max-body <bytes>', 'in a request or a message', count, 2 ** 20)
    .option('--max-queue <inputs>', 'that wait or run; more get status 429', count, 2048)
    .option('--max-streams <n>', 'open at once', count, 256)
    .action((sources: string[], flags: ServeFlags) => serve(sources, flags, invocation));
}

async function serve(sources: string[], flags: ServeFlags, invocation: Invocation): Promise<void> {
  const [{ isLoopback }, { startServer }, { withSite }] = await Promise.all([
    import('../serve/guards.ts'),
    import('../serve/server.ts'),
    import('../plugins/site.ts'),
  ]);
  if (flags.token?.trim() === '') throw new ForewordError('The token is empty.');
  if (flags.token === undefined && !isLoopback(flags.host)) {
    throw new ForewordError(`Other machines could reach "${flags.host}", so set FOREWORD_TOKEN or --token.`);
  }
  const catalogue = await openCatalogue(sources, { ...flags, plugins: invocation.plugins });
  const options = await configuredOptions(catalogue, invocation);
  const resourcesFor = await openResources(flags, catalogue);
  const device = new Device({ open: () => openAdapter(flags), plugins: invocation.plugins, options, resourcesFor });
  try {
    await device.gpu();
    // What the user chose is loaded now, so that a fault in it stops the start.
    for (const [name, model] of catalogue) {
      const pair = model.description.pairs && firstPair(model.description).join('-');
      if (model.isGiven || options.has(name)) (await device.lend(device.choice(model, pair))).giveBack();
    }
    const stopped = once(interruptSignal(), 'abort');
    await withSite(invocation.pluginSources, async (site) => {
      const server = await startServer(catalogue, device, { ...flags, site });
      say(`Models: ${[...catalogue.keys()].join(', ')}`);
      say(`Listening on ${server.url}`);
      await stopped;
      await server.stop();
    });
  } finally {
    device.close();
  }
}

async function configuredOptions(catalogue: Catalogue, { config, plugins }: Invocation) {
  const byModel = new Map<string, Record<string, unknown>>();
  for (const [name, options] of Object.entries(config.values.models ?? {})) {
    const model = catalogue.get(name);
    if (!model) throw new ForewordError(`The config has options for "${name}", which is not among the models.`);
    const plugin = await loadPlugin(model.description.plugin, plugins);
    byModel.set(name, openCorpusOptions(plugin.options?.load, options, config.folder));
  }
  return byModel;
}

function parseHeaderName(text: string): string {
  if (!/^[\w-]+$/.test(text)) throw new InvalidArgumentError('Expected a name such as X-Forwarded-For.');
  return text;
}

function parseHostName(text: string): string {
  const url = URL.parse(text.includes('://') ? text : `http://${text}`);
  if (!url || text.includes('*')) throw new InvalidArgumentError('Expected a name such as mt.example.org.');
  return url.hostname;
}

/** Keeps a browser extension's origin too, for which `URL.origin` is "null". */
function parseOrigin(text: string): string {
  const url = URL.parse(text);
  if (!url?.host || text.includes('*')) throw new InvalidArgumentError('Expected one such as https://example.org.');
  return `${url.protocol}//${url.host}`;
}
