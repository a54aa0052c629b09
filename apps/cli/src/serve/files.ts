// What the web app needs: its own files, each model's folder, and the Japanese dictionary.

import { modelFilePath } from '@foreword/core/node/internal';
import { japaneseDictionaryFolder } from '@foreword/text/node';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import type { Catalogue } from '../catalogue.ts';

const DICTIONARY = '/japanese-dictionary';

export function fileRoutes(catalogue: Catalogue, site: string): Hono {
  return new Hono()
    .use(async (c, next) => {
      // Another model or another build of the app may be served at the same address tomorrow.
      c.header('Cache-Control', c.req.path.startsWith(DICTIONARY) ? 'private, max-age=86400' : 'no-cache');
      await next();
    })
    .get('/models/index.json', (c) => c.json([...catalogue.values()].map(({ description }) => description)))
    .get('/models/:name/:file', async (c, next) => {
      const { name, file } = c.req.param();
      const model = catalogue.get(name);
      // Whatever else the folder holds is not part of the model, and stays private.
      if (!model || !(file === 'model.json' || Object.hasOwn(model.description.files, file))) return c.notFound();
      return serveStatic({ path: await modelFilePath(model.directory, file) })(c, next);
    })
    .get('/models/*', (c) => c.notFound())
    .get(
      `${DICTIONARY}/*`,
      serveStatic({ root: japaneseDictionaryFolder(), rewriteRequestPath: (path) => path.slice(DICTIONARY.length) }),
    )
    .get('/*', serveStatic({ root: site }));
}
