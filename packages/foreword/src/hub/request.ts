// One request to the hub or a mirror of it: with its token, and again after a wait if the hub asks for that.

import type { LogEntry } from '@foreword/core';

export interface Connection {
  hubUrl: string;
  /** Of any form, since mirrors issue their own. It is sent only to the origin of `hubUrl`. */
  accessToken?: string;
  signal: AbortSignal;
  /** In place of the global one. */
  fetch?: typeof fetch;
  /** Whether to wait for a rate limit to pass; true if left out. */
  waits?: boolean;
  log?(entry: LogEntry): void;
}

const MOST_WAITS = 5;
/** The hub counts requests over five minutes. */
const LONGEST_WAIT_SECONDS = 300;

export async function request(connection: Connection, url: string | URL, init: RequestInit = {}): Promise<Response> {
  const { hubUrl, accessToken, signal, waits = true, log, fetch: send = fetch } = connection;
  const headers = Object.fromEntries(new Headers(init.headers));
  // `fetch` drops the token in its turn when the hub redirects to its file servers.
  if (accessToken && new URL(url).origin === new URL(hubUrl).origin) headers.authorization = `Bearer ${accessToken}`;
  for (let waited = 0; ; waited++) {
    const response = await send(url, { ...init, headers, signal });
    if (response.status !== 429 || !waits || waited === MOST_WAITS) return response;
    const seconds = secondsToWait(response.headers) ?? 2 ** (waited + 1);
    if (seconds > LONGEST_WAIT_SECONDS) return response;
    await response.body?.cancel();
    log?.({ event: 'hub-busy', message: `The hub limits the rate of requests. Waiting ${seconds} s.` });
    await sleep(seconds, signal);
  }
}

/** The hub writes `RateLimit: "api";r=0;t=55`. Other servers write `Retry-After`, as seconds or as a date. */
function secondsToWait(headers: Headers): number | undefined {
  const stated = /;\s*r=0\s*;\s*t=(\d+)/.exec(headers.get('ratelimit') ?? '')?.[1] ?? headers.get('retry-after') ?? '';
  const seconds = /^\d+$/.test(stated) ? Number(stated) : Math.ceil((Date.parse(stated) - Date.now()) / 1000);
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

function sleep(seconds: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const abort = () => {
      clearTimeout(timer);
      reject(signal.reason);
    };
    const timer = setTimeout(() => {
      signal.removeEventListener('abort', abort);
      resolve();
    }, 1000 * seconds);
    signal.addEventListener('abort', abort, { once: true });
  });
}
