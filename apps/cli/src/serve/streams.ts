// Streams over WebSocket: one plugin stream a connection, whose updates are answered in order.

import { GpuError, type Stream } from '@foreword/core';
import type { LoadedModel } from 'foreword';
import type { WebSocket } from 'ws';
import { z } from 'zod';
import { toInput } from '../input-schema.ts';
import { refusal } from '../outcomes.ts';
import type { Device, Loan } from './device.ts';
import { checked, explain, parseJson, refuse } from './refuse.ts';
import type { Scheduler } from './scheduler.ts';
import { streamUpdate, updateId } from './schemas.ts';

/** With this many unanswered, the socket is read no further, so a fast sender waits and memory stays bounded. */
const MAX_UNANSWERED = 16;
/** A peer that misses a ping for this long is gone, and its place is freed. */
const PING_MS = 30_000;
const CLOSE = { goingAway: 1001, serverError: 1011, tryLater: 1013 };

export class Streams {
  readonly #device: Device;
  readonly #scheduler: Scheduler;
  readonly #max: number;
  /** For each open stream, what closes it once its updates are answered. */
  readonly #closers = new Set<() => void>();

  constructor(device: Device, scheduler: Scheduler, max: number) {
    this.#device = device;
    this.#scheduler = scheduler;
    this.#max = max;
  }

  get count(): number {
    return this.#closers.size;
  }

  refuseIfFull(): void {
    if (this.count >= this.#max) refuse(429, `${this.#max} streams are open already. Try again shortly.`);
  }

  closeAll(): void {
    for (const close of this.#closers) close();
  }

  attach(socket: WebSocket, { model, giveBack }: Loan): void {
    // Handshakes that were under way together may all have found room.
    if (this.count >= this.#max) {
      socket.close(CLOSE.tryLater, 'Too many streams are open.');
      giveBack();
      return;
    }
    const stream = model.stream();
    const left = new AbortController();
    let answered: Promise<unknown> = Promise.resolve();
    let unanswered = 0;
    let isAlive = true;

    const close = () => void answered.then(() => socket.close(CLOSE.goingAway, 'The server is stopping.'));
    this.#closers.add(close);
    const pinger = setInterval(() => {
      if (isAlive) socket.ping();
      else socket.terminate();
      isAlive = false;
    }, PING_MS);

    socket.on('pong', () => {
      isAlive = true;
    });
    socket.on('message', (data) => {
      if (++unanswered >= MAX_UNANSWERED) socket.pause();
      answered = answered.then(async () => {
        const { reply, isFatal } = await this.#answer(model, stream, data as Buffer, left.signal);
        await new Promise((sent) => socket.send(JSON.stringify(reply), sent));
        isAlive = true;
        if (isFatal) socket.close(CLOSE.serverError, 'The GPU failed. Connect again.');
        if (--unanswered < MAX_UNANSWERED) socket.resume();
      });
    });
    socket.on('close', () => {
      left.abort();
      clearInterval(pinger);
      this.#closers.delete(close);
      answered
        .then(() => stream.dispose())
        .catch(explain)
        .finally(giveBack);
    });
  }

  async #answer(model: LoadedModel, stream: Stream, message: Uint8Array, signal: AbortSignal) {
    let id: z.output<typeof updateId>;
    try {
      signal.throwIfAborted();
      const json = parseJson(message);
      id = z.object({ id: updateId }).safeParse(json).data?.id;
      const { top, ...input } = checked(streamUpdate, json);
      const update = () => stream.update(toInput(input), { top, signal });
      const result = await this.#scheduler.admit(1, () =>
        this.#device.watch(model.gpu, update).catch((error) => {
          signal.throwIfAborted();
          return refuse(400, refusal(error).error);
        }),
      );
      return { reply: { ...result, id } };
    } catch (error) {
      return { reply: { id, ...(!signal.aborted && explain(error)) }, isFatal: error instanceof GpuError };
    }
  }
}
