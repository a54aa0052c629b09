// `foreword worker`: answers a queue's windows on one GPU.

import type { Command } from 'commander';
import { loadPlugin } from 'foreword';
import { z } from 'zod';
import { openCatalogue } from '../catalogue.ts';
import { interruptSignal } from '../interrupt.ts';
import type { Invocation } from '../invocation.ts';
import type { WorkerSettings } from '../queue/work.ts';
import { gpuCommand, numberFlag, type SessionFlags, withHost } from '../session.ts';

export function workerCommand({ plugins }: Invocation): Command {
  return gpuCommand('worker')
    .description('Answer the windows that predict --queue hands out')
    .argument('[models...]', "starter models' names, model folders or hub ids (default: all starter models)")
    .requiredOption('--queue <url>', 'of Redis or Valkey, such as redis://host:6379')
    .option('--lease <seconds>', "after which a dead worker's windows go to others", numberFlag(z.int().min(1)), 30)
    .action(async (sources: string[], flags: SessionFlags & WorkerSettings) => {
      const catalogue = await openCatalogue(sources, { starters: sources.length === 0, plugins });
      for (const { isGiven, description } of catalogue.values())
        if (isGiven) await loadPlugin(description.plugin, plugins);
      const { work } = await import('../queue/work.ts');
      await withHost(flags, { plugins, options: {} }, (host) => work(catalogue, host, flags, interruptSignal()));
    });
}
