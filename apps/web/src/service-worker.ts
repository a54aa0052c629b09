// Keeps the app's own files, so that it opens offline, and isolates it, so that it can use threads on any static host.
// The engine keeps models and the dictionary.

/** Both are filled in by the build. */
declare const APP_FILES: string[];
declare const APP_VERSION: string;

/** TypeScript cannot have the types of pages and of service workers in one project. */
interface Scope {
  registration: { scope: string };
  skipWaiting(): Promise<void>;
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
/** How long the stored page waits for a site that does not answer. */
const PATIENCE_MS = 3000;

// It takes over at once, since the stored page of an earlier version might not open what a later one has saved.
worker.addEventListener('install', (event) => {
  const page = new Request(scope, { cache: 'reload' });
  event.waitUntil(
    caches
      .open(cacheName)
      .then((cache) => cache.addAll([page, ...assets]))
      .then(() => worker.skipWaiting()),
  );
});

// The version before stays, for tabs that still run it and have yet to fetch some of its scripts.
worker.addEventListener('activate', (event) => {
  const isOld = (name: string) => name.startsWith(family) && name !== cacheName;
  event.waitUntil(
    caches.keys().then((names) =>
      Promise.all(
        names
          .filter(isOld)
          .slice(0, -1)
          .map((name) => caches.delete(name)),
      ),
    ),
  );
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

/** The site's page, or else the stored one if the site is down, failing or slow. */
async function pageFor(request: Request): Promise<Response> {
  const fetched = fetch(request);
  const answer = fetched.catch(() => undefined);
  const kept = await caches.match(scope, { cacheName, ignoreVary: true });
  if (!kept) return fetched;
  const response = await Promise.race([answer, new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  return response && response.status < 500 ? response : kept;
}

worker.addEventListener('fetch', (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  const url = origin + pathname;
  const answer = (response: Promise<Response>) => event.respondWith(response.then(isolated));
  // An asset's name has its hash, so any version's copy will do. The page may also be newer than this worker.
  if (url.startsWith(`${scope}assets/`)) {
    answer(caches.match(url, { ignoreVary: true }).then((response) => response ?? fetch(request)));
  } else if (url === scope || url === `${scope}index.html`) answer(pageFor(request));
});
