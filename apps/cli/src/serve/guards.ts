// Decides who may talk to the server: by Host name, by origin and by token.

import { createHash, timingSafeEqual } from 'node:crypto';
import { BlockList, isIP } from 'node:net';
import type { Context, MiddlewareHandler } from 'hono';
import { cors } from 'hono/cors';
import { auth as basicCredentials } from 'hono/utils/basic-auth';
import { DOWNLOAD_PATH } from './downloads.ts';
import { LIBRETRANSLATE_POSTS, libreFields } from './libretranslate.ts';
import { refuse } from './refuse.ts';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** LibreTranslate's clients ask for the last two without a key. */
const OPEN_PATHS = ['/health', '/languages', '/frontend/settings'];

export function isLoopback(host: string): boolean {
  return host === 'localhost' || (isIP(host) !== 0 && LOOPBACK.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4'));
}

/** Stops DNS rebinding, by which a page elsewhere reaches this server under its own name. An address cannot rebind. */
export function hostGuard(bound: string, allowed: string[]): MiddlewareHandler {
  const names = [bound, ...allowed].map((name) => name.toLowerCase());
  return (c, next) => {
    const host = new URL(c.req.url).hostname.replace(/^\[|\]$/g, '');
    if (isLoopback(host) || names.includes(host) || (isIP(host) !== 0 && !isLoopback(bound))) return next();
    return refuse(403, `The host name ${host} is not allowed. The server's --allow-host would allow it.`);
  };
}

/** CORS alone would let another site's page post forms and open WebSockets, so its requests are refused outright. */
export function originGuard(allowed: string[]): MiddlewareHandler {
  const shareWithAllowed = cors({ origin: allowed, exposeHeaders: ['Retry-After'], maxAge: 600 });
  return (c, next) => {
    const origin = c.req.header('Origin');
    if (origin !== undefined && allowed.includes(origin)) return shareWithAllowed(c, next);
    // The scheme is not compared, since a proxy may have ended TLS.
    if (origin === undefined || URL.parse(origin)?.host === new URL(c.req.url).host) return next();
    return refuse(403, `The origin ${origin} is not allowed. The server's --allow-origin would allow it.`);
  };
}

export function tokenGuard(token: string): MiddlewareHandler {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  const isToken = (offered: unknown) => typeof offered === 'string' && timingSafeEqual(digest(offered), digest(token));
  return async (c, next) => {
    // A download's address is its own secret, and clients open it as a plain link.
    const isOpen = OPEN_PATHS.includes(c.req.path) || c.req.path.startsWith(DOWNLOAD_PATH);
    if (isOpen || (await offeredTokens(c)).some(isToken)) return next();
    // This makes a browser ask for it, and send it with all of the web app's requests.
    c.header('WWW-Authenticate', 'Basic realm="Foreword: the password is the token", charset="UTF-8"');
    return refuse(401, 'The token is missing or wrong. Send it as "Authorization: Bearer <token>" or as api_key.');
  };
}

async function offeredTokens(c: Context): Promise<unknown[]> {
  return [
    /^Bearer +(.+)$/i.exec(c.req.header('Authorization') ?? '')?.[1],
    basicCredentials(c.req.raw)?.password,
    c.req.query('api_key'),
    LIBRETRANSLATE_POSTS.includes(c.req.path) && (await libreFields(c)).api_key,
  ];
}
