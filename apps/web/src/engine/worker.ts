// The worker that runs models. Every task names its model, so the page keeps no state that a lost device could spoil.

import '../worker-policy.ts';
import type { Input, Progress } from '@foreword/core';
import { type Job, serve } from '../jobs.ts';
import { Assistant } from './assistant.ts';
import { Channel, type Choice, type Heard } from './channel.ts';
import { findAdapter } from './device.ts';
import { addFolder, addUrl, blobFolder } from './shelf.ts';
import { feed, listen, type Spoken } from './speech.ts';

const assistant = new Assistant();
const channels = {
  translate: assistant.channel,
  listen: new Channel(),
  captions: new Channel(),
  explore: new Channel(),
  speech: new Channel(),
};

/** Which model, and in which view's channel. */
export interface ModelUse extends Choice {
  channel: keyof typeof channels;
}

const tasks = {
  adapter: findAdapter,

  load: (job: Job<Progress>, use: ModelUse) => channels[use.channel].load(job, use),
  release: (_job: Job, channel: ModelUse['channel']) => channels[channel].release(),
  prefixes: (job: Job, use: ModelUse, text: string) => channels[use.channel].prefixes(job, use, text),
  update: ({ signal }: Job, use: ModelUse, input: Input, top?: number) =>
    channels[use.channel].update(use, input, { top, signal }),
  hear: (job: Job, use: ModelUse, heard: Heard, start?: Parameters<Channel['hear']>[3]) =>
    channels[use.channel].hear(job, use, heard, start),
  listen: (job: Job<Spoken>, use: ModelUse, source: File | number, language: string, interpreter?: ModelUse) =>
    listen(
      job,
      [channels[use.channel], use],
      source,
      language,
      interpreter && [channels[interpreter.channel], interpreter],
    ),
  feed,
  complete: assistant.complete,
  translateSegments: assistant.translateSegments,

  /** Loading a model fetches all that it needs: its own files, other models and any dictionary. */
  async keepOffline(job: Job<Progress>, key: string) {
    const channel = new Channel();
    await channel.load(job, { key });
    await channel.release();
  },
  addFiles: (job: Job, name: string, files: Map<string, Blob>) => addFolder(job, blobFolder(name, files), name),
};

/** These reach other hosts, so they run in a second copy of this worker, which is given no text. */
const downloads = {
  addUrl,
  findOnHub: async (job: Job, ids: string[], language?: string) =>
    (await import('./hub.ts')).findOnHub(job, ids, language),
  importFromHub: async (job: Job<Progress>, id: string, language?: string) =>
    (await import('./hub.ts')).importFromHub(job, id, language),
};

export type EngineTasks = typeof tasks;
export type DownloadTasks = typeof downloads;
serve({ ...tasks, ...downloads });
