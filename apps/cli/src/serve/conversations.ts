// What the messages of a WebSocket mean: updates of a plugin's stream, or a speech recogniser's results.

import type { CallSignal } from '@foreword/core';
import type { LiveSession, LoadedModel } from 'foreword/node';
import { toInput } from '../input-schema.ts';
import { checked, refuse } from './refuse.ts';
import { endOfSpeech, streamAddition, streamUpdate } from './schemas.ts';

/** Work on the device. Its answer is sent unless it is undefined. */
export type Work = (signal?: CallSignal) => Promise<object | undefined>;

export interface Conversation {
  /** Refuses a message that is not valid before it waits for the device. */
  workFor(message: unknown): Work;
  /** What to do when no message has come for so long. */
  idle?: { seconds: number; work: Work };
  dispose(): void;
}

export function updates(model: LoadedModel): Conversation {
  const stream = model.stream();
  return {
    workFor(message) {
      if (typeof message === 'object' && message !== null && 'remember' in message) {
        const { source, target } = checked(streamAddition, message).remember;
        if (!stream.remember) refuse(400, 'This model has no memory. Only a translator of whole sentences has one.');
        return async () => {
          stream.remember?.(source, target);
          return { remembered: true };
        };
      }
      const { top, ...input } = checked(streamUpdate, message);
      return (signal) => stream.update(toInput(input), { top, signal });
    },
    dispose: () => stream.dispose(),
  };
}

export function captions(session: LiveSession): Conversation {
  async function flush(signal?: CallSignal) {
    const update = await session.flush({ signal });
    return update.captions.length + update.cues.length > 0 ? update : undefined;
  }
  return {
    workFor: (message) => (signal) =>
      endOfSpeech.safeParse(message).success ? session.end({ signal }) : session.hear(message as object, { signal }),
    idle: session.idle > 0 ? { seconds: session.idle, work: flush } : undefined,
    dispose() {},
  };
}
