// The web app with the user's plugins bundled in.

import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '@foreword/core';
import { buildSite, type SiteOptions, siteFolder } from '@foreword/web/node';
import { say } from '../progress.ts';
import { findPluginModule, type PluginSource } from './find.ts';

export function buildSiteWith(sources: PluginSource[], options: SiteOptions): Promise<void> {
  return buildSite({ ...options, plugins: sources.map((source) => findPluginModule(source, 'browser')) });
}

/** Lends `work` the app's folder: the one that ships, or with plugins a temporary build. */
export async function withSite(sources: PluginSource[], work: (folder: string) => Promise<void>): Promise<void> {
  if (sources.length === 0) return work(siteFolder);
  const out = await mkdtemp(join(tmpdir(), 'foreword-site-'));
  try {
    say('Building the web app with the plugins.');
    const folder = await buildSiteWith(sources, { out, starters: false }).then(
      () => out,
      (error) => {
        // The API can still serve a plugin that only Node can run.
        say(`The web app goes without the plugins. ${messageOf(error)}`);
        return siteFolder;
      },
    );
    await work(folder);
  } finally {
    await rm(out, { recursive: true, force: true });
  }
}
