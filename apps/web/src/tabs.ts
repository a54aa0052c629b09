// Tells this page, its workers and the app's other tabs what has changed in storage.

import type { InlineTag } from '@foreword/text';

/** A row's translation as the memory holds it. An empty target means that it is no longer confirmed. */
export interface Confirmation {
  start: number;
  source: string;
  target: string;
  tags: InlineTag[];
  context: string | undefined;
}

export type News =
  | { kind: 'database'; state: 'open' | 'blocked' | 'outdated' }
  /** One has come or gone. */
  | { kind: 'documents' | 'memories' | 'glossaries' }
  | { kind: 'rows'; document: string; starts: number[] }
  | { kind: 'confirmed'; document: string; rows: Confirmation[] };

const channel = new BroadcastChannel('foreword');
const listeners = new Set<(news: News) => void>();

export function tellHere(news: News): void {
  for (const listener of listeners) listener(news);
}
channel.onmessage = ({ data }) => tellHere(data);

export function tellOthers(news: News): void {
  channel.postMessage(news);
}

export function announce(news: News): void {
  tellHere(news);
  tellOthers(news);
}

/** Gives a function that stops listening. */
export function onNews(listener: (news: News) => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}
