// Streams over WebSocket: one conversation a connection, whose messages are answered in order.

import { on } from 'node:events';
import { GpuError, type Turns } from '@foreword/core';
import type { WebSocket } from 'ws';
import { z } from 'zod';
import { refusal } from '../outcomes.ts';
import type { Caller } from './caller.ts';
import type { Conversation, Work } from './conversations.ts';
import type { Choice, Device, Loan } from './device.ts';
import type { Listening, Messages } from './listening.ts';
import { CLIENT_LEFT, type Metrics } from './metrics.ts';
import { Places } from './places.ts';
import { explain, parseJson, refuse } from './refuse.ts';
import type { Scheduler } from './scheduler.ts';
import { updateId } from './schemas.ts';

/** With this many unanswered, the socket is read no further, so a fast sender waits and memory stays bounded. */
const MAX_UNANSWERED = 16;
/** A peer that misses a ping for this long is gone, and its place is freed. */
const PING_MS = 30_000;
const CLOSE = { done: 1000, goingAway: 1001, refused: 1008, serverError: 1011, tryLater: 1013 };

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
    let answered: Promise<unknown> = Promise.resolve();
    const close = () => void answered.then(() => socket.close(CLOSE.goingAway, 'The server is stopping.'));
    const peer = this.#admit(socket, client, close);
    if (!peer) return void giveBack();
    const { caller, send } = peer;
    const conversation = open();
    const connection = { choice, model, conversation, caller };
    let unanswered = 0;
    let idleTimer: NodeJS.Timeout | undefined;

    const answerInTurn = (given: Buffer | Work) => {
      clearTimeout(idleTimer);
      if (++unanswered >= MAX_UNANSWERED) socket.pause();
      const arrivedAt = performance.now();
      answered = answered.then(async () => {
        const { reply, status, isFatal } = await this.#answer(connection, given);
        if (reply) {
          this.#metrics.updated(choice.offered, status, arrivedAt);
          await send(reply);
        }
        if (isFatal) socket.close(CLOSE.serverError, 'The GPU failed. Connect again.');
        if (--unanswered < MAX_UNANSWERED) socket.resume();
        const { idle } = conversation;
        if (idle && given !== idle.work && unanswered === 0 && !caller.signal.aborted) {
          idleTimer = setTimeout(answerInTurn, 1000 * idle.seconds, idle.work);
        }
      });
    };
    socket.on('message', (data) => answerInTurn(data as Buffer));
    socket.on('close', () => {
      clearTimeout(idleTimer);
      answered
        .then(() => conversation.dispose())
        .catch(explain)
        .finally(giveBack);
    });
  }

  /** For audio. The socket is closed after the last result, or after an error. */
  async listen(socket: WebSocket, choice: Choice, { model, giveBack }: Loan, client: string, listening: Listening) {
    const stopping = new AbortController();
    const peer = this.#admit(socket, client, () => stopping.abort());
    if (!peer) return void giveBack();
    const { caller, send } = peer;
    const turns: Turns = {
      inPieces: (items, _, work) =>
        this.#scheduler.update(choice, caller, () => this.#device.watch(model.gpu, () => work(items))),
      async giveWay() {},
    };
    const signal = Object.assign(AbortSignal.any([caller.signal]), { turns });
    const messages = on(socket, 'message', {
      signal: stopping.signal,
      close: ['close'],
      highWaterMark: MAX_UNANSWERED,
    });
    async function* untilStopped(): Messages {
      try {
        yield* messages as Messages;
      } catch {
        // The server is stopping, or the socket has failed and is closing. What has been heard is still answered.
      }
    }
    let code = CLOSE.done;
    try {
      for await (const reply of listening(untilStopped(), signal)) await send(reply);
      if (stopping.signal.aborted) code = CLOSE.goingAway;
    } catch (error) {
      if (stopping.signal.aborted || signal.aborted) code = CLOSE.goingAway;
      else {
        const failure = explain(error);
        code = failure.status < 500 ? CLOSE.refused : CLOSE.serverError;
        await send(failure);
      }
    } finally {
      stopping.abort();
      // The peer's answer to the closing has to be read.
      socket.resume();
      socket.close(code);
      giveBack();
    }
  }

  /** Holds a place for the socket while it is open, and `close` for when the server stops. */
  #admit(socket: WebSocket, client: string, close: () => void) {
    // Handshakes that were under way together may all have found room.
    if (!this.#places.hasRoom(client)) return void socket.close(CLOSE.tryLater, 'Too many streams are open.');
    const free = this.#places.take(client);
    const left = new AbortController();
    let isAlive = true;
    this.#closers.add(close);
    const pinger = setInterval(() => {
      if (isAlive) socket.ping();
      else socket.terminate();
      isAlive = false;
    }, PING_MS);
    socket.on('pong', () => {
      isAlive = true;
    });
    socket.on('close', () => {
      left.abort();
      clearInterval(pinger);
      this.#closers.delete(close);
      free();
    });
    async function send(reply: object): Promise<void> {
      await new Promise((sent) => socket.send(JSON.stringify(reply), sent));
      isAlive = true;
    }
    return { caller: { client, signal: left.signal }, send };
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
