// The page's workers. The desk is apart from the engine so that a busy GPU never holds up a file or a match.

import type { DeskTasks } from './desk/worker.ts';
import deskUrl from './desk/worker.ts?worker&url';
import type { DownloadTasks, EngineTasks } from './engine/worker.ts';
import engineUrl from './engine/worker.ts?worker&url';
import { connect } from './jobs.ts';

/** A worker inherits the page's content policy only if it starts from a blob. This one can reach no other host. */
function confined(url: string, name: string): Worker {
  const script = new Blob([`import ${JSON.stringify(new URL(url, location.href))};`], { type: 'text/javascript' });
  return new Worker(URL.createObjectURL(script), { type: 'module', name });
}

export const engine = connect<EngineTasks>(() => confined(engineUrl, 'engine'));
export const desk = connect<DeskTasks>(() => confined(deskUrl, 'desk'));
/** The hub redirects to hosts that cannot be listed beforehand. So this one is not confined, and is given no text. */
export const downloader = connect<DownloadTasks>(() => new Worker(engineUrl, { type: 'module', name: 'downloader' }));

/** For when a model or a document has been stored, and there is a use for the app offline. */
export function keepAppOffline(): void {
  navigator.serviceWorker?.register('service-worker.js').catch(() => {});
}
