// The microphone, as pieces of audio.

import type { Audio } from '@foreword/core';
import captureUrl from './capture.ts?worker&url';

const REFUSALS: Record<string, string> = {
  NotAllowedError:
    'The microphone is blocked for this page. Allow it in the site settings, beside the address, and try again.',
  NotFoundError: 'No microphone was found. Connect one, or open a recording.',
  NotReadableError: 'The microphone could not be started. Another program may be using it.',
};

export interface Microphone {
  /** Resolves after the last piece: once it has been stopped, or unplugged. */
  record(onPiece: (piece: Audio) => void): Promise<void>;
  stop(): void;
}

/** Asks for permission. Aborting lets go of the device at once. */
export async function openMicrophone(signal: AbortSignal): Promise<Microphone> {
  // A speaker across the room, or a loudspeaker, is what a call's filters would remove.
  const audio = { echoCancellation: false, noiseSuppression: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch((error: Error) => {
    throw new Error(REFUSALS[error.name] ?? `The microphone could not be opened: ${error.message}`);
  });
  const context = new AudioContext();
  function close(): void {
    for (const track of stream.getTracks()) track.stop();
    if (context.state !== 'closed') void context.close();
  }
  signal.addEventListener('abort', close);
  try {
    signal.throwIfAborted();
    await context.audioWorklet.addModule(captureUrl);
    const mono = { channelCount: 1, channelCountMode: 'explicit', numberOfOutputs: 0 } as const;
    const node = new AudioWorkletNode(context, 'capture', mono);
    context.createMediaStreamSource(stream).connect(node);
    const stop = () => node.port.postMessage('stop');
    for (const track of stream.getTracks()) track.onended = stop;
    // The port keeps the pieces until it has a listener.
    const record: Microphone['record'] = (onPiece) =>
      new Promise((resolve) => {
        node.port.onmessage = ({ data }: MessageEvent<{ samples: Float32Array; isLast: boolean }>) => {
          onPiece({ samples: data.samples, sampleRate: context.sampleRate });
          if (!data.isLast) return;
          node.port.close();
          close();
          resolve();
        };
      });
    return { record, stop };
  } catch (error) {
    close();
    throw error;
  }
}

const QUIETEST_DB = -60;

/** From 0 to 1, on a scale of decibels. */
export function levelOf({ samples }: Audio): number {
  const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  return Math.min(1, Math.max(0, 1 - (20 * Math.log10(peak)) / QUIETEST_DB));
}
