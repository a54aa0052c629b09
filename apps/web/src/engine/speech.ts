// Recognises the microphone's audio or a recording, and may have it interpreted.

import { type Audio, GpuError, type Utterance } from '@foreword/core';
import { type Caption, type LiveSession, type LoadedInterpreter, readAudio } from 'foreword/embed';
import type { Job } from '../jobs.ts';
import type { Channel, Choice } from './channel.ts';

/** News of the listening. `read` counts a recording's bytes. */
export interface Spoken {
  utterance?: Utterance;
  captions?: Caption[];
  read?: number;
}

type Loaded = [Channel, Choice];

const READ_AT_ONCE = 2 ** 17;

/** The microphones that are on, by the number that the page gave each. */
const feeds = new Map<number, ReadableStreamDefaultController<Audio>>();

/** No piece ends the feed. */
export function feed(_job: Job, id: number, piece?: Audio): void {
  if (piece) feeds.get(id)?.enqueue(piece);
  else endFeed(id);
}

function endFeed(id: number): void {
  feeds.get(id)?.close();
  feeds.delete(id);
}

/** Keeps pieces from now on, even before they are asked for. */
function openFeed(id: number): AsyncIterable<Audio> {
  const reader = new ReadableStream<Audio>({ start: (controller) => void feeds.set(id, controller) }).getReader();
  return { [Symbol.asyncIterator]: () => ({ next: () => reader.read() as Promise<IteratorResult<Audio>> }) };
}

async function* bytesOf(file: File, { tell }: Job<Spoken>): AsyncGenerator<Uint8Array> {
  for (let read = 0; read < file.size; read += READ_AT_ONCE) {
    tell({ read });
    yield new Uint8Array(await file.slice(read, read + READ_AT_ONCE).arrayBuffer());
  }
}

/** `source` is a recording, or the number of a feed. */
export async function listen(
  job: Job<Spoken>,
  [channel, choice]: Loaded,
  source: File | number,
  language: string,
  interpreter?: Loaded,
): Promise<void> {
  const { signal, tell } = job;
  const live = typeof source === 'number';
  const audio = live ? openFeed(source) : readAudio(bytesOf(source, job), { name: source.name });
  let isBegun = false;
  try {
    await channel.use(job, choice, async (model) => {
      // The channel tries again on a new device, but the audio that was heard is gone.
      if (isBegun) throw new GpuError('The GPU was lost while listening. Start again.');
      isBegun = true;
      let session: LiveSession | undefined;
      for await (const utterance of model.listen!(audio, { language, live, signal })) {
        const update = await interpreter?.[0].use(job, interpreter[1], (own) => {
          session ??= (own as LoadedInterpreter).session();
          return session.hear(utterance, { signal });
        });
        tell({ utterance, captions: update?.captions });
      }
    });
  } finally {
    if (live) endFeed(source);
  }
}
