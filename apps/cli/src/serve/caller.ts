// Who sent a request, and whether they still wait for its answer.

import type { HttpBindings } from '@hono/node-server';
import type { MiddlewareHandler } from 'hono';

export interface Caller {
  /** Requests that have the same one share one client's turns and places. */
  client: string;
  /** Aborted when the connection closes. */
  signal: AbortSignal;
}

declare module 'hono' {
  interface ContextVariableMap {
    caller: Caller;
  }
}

/** A client is an address, or what a proxy says in `header`. A proxy adds its word after any that the client sent. */
export function identifyCaller(header: string | undefined): MiddlewareHandler<{ Bindings: HttpBindings }> {
  return (c, next) => {
    const forwarded = header && c.req.header(header)?.split(',').at(-1)?.trim();
    c.set('caller', { client: forwarded || (c.env.incoming.socket.remoteAddress ?? ''), signal: c.req.raw.signal });
    return next();
  };
}
