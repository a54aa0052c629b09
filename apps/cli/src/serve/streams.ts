// Streams over WebSocket: one conversation a connection, whose messages are answered in order.

import { GpuError } from '@foreword/core';
import type { WebSocket } from 'ws';
import { z } from 'zod';
import { refusal } from '../outcomes.ts';
import type { Caller } from './caller.ts';
import type { Conversation, Work } from './conversations.ts';
import type { Choice, Device, Loan } from './device.ts';
import { CLIENT_LEFT, type Metrics } from './metrics.ts';
import { Places } from './places.ts';
import { explain, parseJson, refuse } from './refuse.ts';
import type { Scheduler } from './scheduler.ts';
import { updateId } from './schemas.ts';

/** With this many unanswered, the socket is read no further, so a fast sender waits and memory stays bounded. */
const MAX_UNANSWERED = 16;
/** A peer that misses a ping for this long is gone, and its place is freed. */
const PING_MS = 30_000;
const CLOSE = { goingAway: 1001, serverError: 1011, tryLater: 1013 };

interface Connection extends Pick<Loan, 'model'> {
  choice: Choice;
  conversation: Conversation;
  caller: Caller;
}

export class Streams {
  readonly #device: Device;
  readonly #scheduler: Scheduler;
  readonly #metrics: Metrics;
  readonly #places: Places;
  /** For each open stream, what closes it once its updates are answered. */
  readonly #closers = new Set<() => void>();

  constructor(device: Device, scheduler: Scheduler, metrics: Metrics, max: number) {
    this.#device = device;
    this.#scheduler = scheduler;
    this.#metrics = metrics;
    this.#places = new Places(max);
  }

  get count(): number {
    return this.#closers.size;
  }

  refuseIfFull(client: string): void {
    if (!this.#places.hasRoom(client)) refuse(429, `${this.count} streams are open already. Try again shortly.`);
  }

  closeAll(): void {
    for (const close of this.#closers) close();
  }

  attach(socket: WebSocket, choice: Choice, { model, giveBack }: Loan, client: string, open: () => Conversation): void {
    // Handshakes that were under way together may all have found room.
    if (!this.#places.hasRoom(client)) {
      socket.close(CLOSE.tryLater, 'Too many streams are open.');
      giveBack();
      return;
    }
    const conversation = open();
    const free = this.#places.take(client);
    const left = new AbortController();
    const connection = { choice, model, conversation, caller: { client, signal: left.signal } };
    let answered: Promise<unknown> = Promise.resolve();
    let unanswered = 0;
    let isAlive = true;
    let idleTimer: NodeJS.Timeout | undefined;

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
    const answerInTurn = (given: Buffer | Work) => {
      clearTimeout(idleTimer);
      if (++unanswered >= MAX_UNANSWERED) socket.pause();
      const arrivedAt = performance.now();
      answered = answered.then(async () => {
        const { reply, status, isFatal } = await this.#answer(connection, given);
        if (reply) {
          this.#metrics.updated(choice.offered, status, arrivedAt);
          await new Promise((sent) => socket.send(JSON.stringify(reply), sent));
          isAlive = true;
        }
        if (isFatal) socket.close(CLOSE.serverError, 'The GPU failed. Connect again.');
        if (--unanswered < MAX_UNANSWERED) socket.resume();
        const { idle } = conversation;
        if (idle && given !== idle.work && unanswered === 0 && !left.signal.aborted) {
          idleTimer = setTimeout(answerInTurn, 1000 * idle.seconds, idle.work);
        }
      });
    };
    socket.on('message', (data) => answerInTurn(data as Buffer));
    socket.on('close', () => {
      left.abort();
      clearInterval(pinger);
      clearTimeout(idleTimer);
      this.#closers.delete(close);
      free();
      answered
        .then(() => conversation.dispose())
        .catch(explain)
        .finally(giveBack);
    });
  }

  async #answer({ choice, model, conversation, caller }: Connection, given: Uint8Array | Work) {
    const { signal } = caller;
    let id: z.output<typeof updateId>;
    try {
      signal.throwIfAborted();
      const json = given instanceof Uint8Array ? parseJson(given) : undefined;
      id = z.object({ id: updateId }).safeParse(json).data?.id;
      const work = given instanceof Uint8Array ? conversation.workFor(json) : given;
      const result = await this.#scheduler
        .update(choice, caller, (signal) => this.#device.watch(model.gpu, () => work(signal)))
        .catch((error) => {
          signal.throwIfAborted();
          return refuse(400, refusal(error).error);
        });
      return { reply: result && { ...result, id }, status: 200 };
    } catch (error) {
      const failure = signal.aborted ? { status: CLIENT_LEFT } : explain(error);
      return { reply: { id, ...failure }, status: failure.status, isFatal: error instanceof GpuError };
    }
  }
}
