// This package's own build: the site with the starter models, in `dist`.

import { rm } from 'node:fs/promises';
import { buildSite, siteFolder } from './index.ts';

await rm(siteFolder, { recursive: true, force: true });
await buildSite({ out: siteFolder });
