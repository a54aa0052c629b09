// Audio over a WebSocket: binary messages are one stream of bytes, and results are sent whenever they are ready.

import { setImmediate } from 'node:timers/promises';
import { type Audio, type CallSignal, inPieces, type ListenOptions, listenOptions } from '@foreword/core';
import { type LiveSession, type LoadedModel, readAudio } from 'foreword/node';
import { checked, parseJson, refuse } from './refuse.ts';
import { endOfSpeech } from './schemas.ts';

export type Messages = AsyncIterable<[data: Buffer, isBinary: boolean]>;

/** Its answers end when the audio has. The signal's turns put each piece of its work before all requests. */
export type Listening = (messages: Messages, signal: CallSignal) => AsyncIterable<object>;

async function* bytesOf(messages: Messages): AsyncGenerator<Uint8Array> {
  for await (const [data, isBinary] of messages) {
    if (isBinary) yield data;
    else if (endOfSpeech.safeParse(parseJson(data)).success) return;
    else refuse(400, 'Send audio as binary messages, and {"eof": true} after the last.');
  }
}

async function* audioOf(messages: Messages, rawRate: number): AsyncGenerator<Audio> {
  // A small message of FLAC can unpack to gigabytes.
  for await (const piece of readAudio(bytesOf(messages), { name: 'The audio', rawRate, uncompressed: true })) {
    yield piece;
    // A long message must not keep other clients waiting.
    await setImmediate();
  }
}

/** Refuses options that the model cannot take. */
export async function recognising(
  model: LoadedModel,
  { rate, ...options }: ListenOptions & { rate: number },
): Promise<Listening> {
  for await (const _ of model.listen!([], checked(listenOptions, options)));
  return (messages, signal) => model.listen!(audioOf(messages, rate), { ...options, live: true, signal });
}

/** Each answer has the recogniser's result as `heard`. */
export function interpreting(recognise: Listening, session: LiveSession): Listening {
  return async function* (messages, signal) {
    for await (const heard of recognise(messages, signal)) {
      yield* await inPieces(
        signal,
        [heard],
        () => 0,
        async () => [{ heard, ...(await session.hear(heard, { signal })) }],
      );
    }
  };
}
