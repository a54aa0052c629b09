// Keeps the app's own files, so that it opens offline, and isolates it, so that it can use threads on any static host.
// The engine keeps models and the dictionary.

/** Both are filled in by the build. */
declare const APP_FILES: string[];
declare const APP_VERSION: string;

/** TypeScript cannot have the types of pages and of service workers in one project. */
interface Scope {
  registration: { scope: string };
  addEventListener(
    type: 'install' | 'activate',
    on: (event: { waitUntil(work: Promise<unknown>): void }) => void,
  ): void;
  addEventListener(
    type: 'fetch',
    on: (event: { request: Request; respondWith(response: Promise<Response>): void }) => void,
  ): void;
}

const worker = self as unknown as Scope;
const { scope } = worker.registration;
/** Caches belong to the origin, which other sites may share. */
const family = `foreword-app ${scope} `;
const cacheName = family + APP_VERSION;
const assets = new Set(APP_FILES.map((file) => new URL(file, scope).href));

worker.addEventListener('install', (event) => {
  const page = new Request(scope, { cache: 'reload' });
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll([page, ...assets])));
});

worker.addEventListener('activate', (event) => {
  const isOld = (name: string) => name.startsWith(family) && name !== cacheName;
  event.waitUntil(caches.keys().then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name)))));
});

/** A page, and each of its workers, needs these headers before it may share memory. */
function isolated(response: Response): Response {
  // A redirection or a failure cannot be copied.
  if (response.status === 0) return response;
  const copy = new Response(response.body, response);
  copy.headers.set('Cross-Origin-Opener-Policy', 'same-origin');
  copy.headers.set('Cross-Origin-Embedder-Policy', 'require-corp');
  return copy;
}

worker.addEventListener('fetch', (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  const url = origin + pathname;
  const kept = (key: string) => caches.match(key, { cacheName, ignoreVary: true });
  const answer = (response: Promise<Response>) => event.respondWith(response.then(isolated));
  if (assets.has(url)) answer(kept(url).then((response) => response ?? fetch(request)));
  // The page may be newer than this worker.
  else if (url.startsWith(`${scope}assets/`)) answer(fetch(request));
  else if (url === scope || url === `${scope}index.html`) {
    answer(fetch(request).catch(async () => (await kept(scope)) ?? Response.error()));
  }
});
