// Connects to Redis or Valkey. Messages name the server and never its password.

import { ForewordError, messageOf } from '@foreword/core';
import { say } from '../progress.ts';
import { Redis } from '../vendor/queue.ts';

const RECONNECT_MS = 1000;

/** Fails at once if the server is not there. Once connected, it waits out any outage. */
export async function connect(address: string): Promise<Redis> {
  const url = URL.parse(address);
  if (!url?.hostname || !['redis:', 'rediss:'].includes(url.protocol)) {
    throw new ForewordError('--queue needs a URL such as redis://host:6379, or rediss:// for TLS.');
  }
  let hasConnected = false;
  let fault: unknown;
  const redis = new Redis(address, {
    password: process.env.FOREWORD_QUEUE_PASSWORD,
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => (hasConnected ? RECONNECT_MS : null),
  });
  redis.on('ready', () => {
    fault = undefined;
  });
  redis.on('error', (error) => {
    if (hasConnected && !fault) say(`Waiting for the queue at ${url.host}: ${messageOf(error)}`);
    fault ??= error;
  });
  try {
    await redis.connect();
    await redis.ping();
  } catch (error) {
    redis.disconnect();
    throw new ForewordError(`Cannot use the queue at ${url.host}: ${messageOf(fault ?? error)}`);
  }
  hasConnected = true;
  return redis;
}

/** Listens on a connection of its own, as Redis demands. Disconnect it when done. */
export async function listen(redis: Redis, channel: string, onMessage: (message: string) => void): Promise<Redis> {
  const listener = redis.duplicate();
  // The first connection tells of an outage.
  listener.on('error', () => {}).on('message', (_, message) => onMessage(message));
  await listener.subscribe(channel);
  return listener;
}
