// The HTTP server: puts the guards before the routes, listens, and stops without dropping a request.

import { once } from 'node:events';
import { IncomingMessage, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { ForewordError } from '@foreword/core';
import { serve, upgradeWebSocket } from '@hono/node-server';
import type { LoadedInterpreter, LoadedModel } from 'foreword/node';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import type { WSEvents } from 'hono/ws';
import { type WebSocket, WebSocketServer } from 'ws';
import { z } from 'zod';
import type { Catalogue } from '../catalogue.ts';
import { toInput } from '../input-schema.ts';
import { identifyCaller } from './caller.ts';
import { type Conversation, captions, updates } from './conversations.ts';
import type { Choice, Device, Loan } from './device.ts';
import { fileRoutes } from './files.ts';
import { hostGuard, originGuard, tokenGuard } from './guards.ts';
import { libreTranslateRoutes } from './libretranslate.ts';
import { interpreting, recognising } from './listening.ts';
import { CLIENT_LEFT, Metrics } from './metrics.ts';
import { describeApi } from './openapi.ts';
import { checked, explain, parseJson, refuse } from './refuse.ts';
import { Scheduler } from './scheduler.ts';
import { interpretQuery, listenQuery, predictRequest } from './schemas.ts';
import { Streams } from './streams.ts';

export interface ServerSettings {
  host: string;
  port: number;
  token?: string;
  allowHost?: string[];
  allowOrigin?: string[];
  clientHeader?: string;
  maxBody: number;
  maxQueue: number;
  maxStreams: number;
  /** The web app's folder. */
  site: string;
}

export interface RunningServer {
  url: string;
  /** Answers what it has accepted, and refuses the rest. */
  stop(): Promise<void>;
}

/** Under the 30 seconds that Kubernetes and Slurm allow after SIGTERM. */
const GRACE_MS = 25_000;
/** Each candidate may repeat its whole input, so this bounds an answer's memory, in units of the largest body. */
const ANSWER_GROWTH = 16;
/** What a .docx may unpack to, in the same units. Word's XML packs about 20 to 1. */
const UNPACKED_GROWTH = 32;

/**
 * Java's HTTP client and `curl --http2` offer "Upgrade: h2c" on ordinary requests, and Node hands every upgrade to the
 * WebSocket listener. From Node 22.21, `shouldUpgradeCallback` can replace this class.
 */
class UpgradedOnlyToWebSocket extends IncomingMessage {
  declare isUpgradeOffered: boolean;

  get upgrade(): boolean {
    return this.isUpgradeOffered && this.headers.upgrade?.toLowerCase() === 'websocket';
  }

  set upgrade(isOffered: boolean) {
    this.isUpgradeOffered = isOffered;
  }
}

/** `bodyLimit` copies a request that comes in chunks, and Node's `Request` cannot copy the adapter's own kind. */
const withNativeRequest: MiddlewareHandler = (c, next) => {
  if (c.req.header('Transfer-Encoding')) {
    const { url, method, headers, body } = c.req.raw;
    c.req.raw = new Request(url, { method, headers, body, duplex: 'half' } as RequestInit);
  }
  return next();
};

export async function startServer(
  catalogue: Catalogue,
  device: Device,
  settings: ServerSettings,
): Promise<RunningServer> {
  const { host, port, token, allowHost = [], allowOrigin = [], maxBody } = settings;
  const metrics = new Metrics();
  const scheduler = new Scheduler(device, metrics, settings.maxQueue);
  const streams = new Streams(device, scheduler, metrics, settings.maxStreams);
  metrics.watch('queued_inputs', 'Inputs that wait or run', () => scheduler.queued);
  metrics.watch('open_streams', 'WebSockets that are open', () => streams.count);
  metrics.watch('device_memory_bytes', 'Held by weights and work on the device', () => device.liveBytes);
  metrics.watch('device_faults_total', 'Faults after which the device was opened again', () => device.faults);
  const offered = (name = '') => catalogue.get(name) ?? refuse(404, 'There is no such model. /v1/models lists them.');
  const modelOf = (c: Context) => scheduler.choose(offered(c.req.param('model')), c.req.query('language'));
  function recogniserOf(name?: string): Choice {
    if (offered(name).description.input !== 'audio') refuse(400, `${name} takes text, not audio.`);
    return scheduler.choose(offered(name));
  }
  function admit(c: Context): string {
    if (c.req.header('Upgrade')?.toLowerCase() !== 'websocket') refuse(400, 'Connect to this path by WebSocket.');
    const { client } = c.get('caller');
    streams.refuseIfFull(client);
    return client;
  }
  async function converse(c: Context, choice: Choice, open: (model: LoadedModel) => Conversation): Promise<WSEvents> {
    const client = admit(c);
    const loan = await device.lend(choice);
    return { onOpen: (_, { raw }) => streams.attach(raw as WebSocket, choice, loan, client, () => open(loan.model)) };
  }
  /** With an `interpreter`, what is heard is its source language. */
  async function listen(
    c: Context,
    choice: Choice,
    options: Parameters<typeof recognising>[1],
    interpreter?: { choice: Choice; timing: object },
  ): Promise<WSEvents> {
    const client = admit(c);
    const loan = await device.lend(choice);
    let other: Loan | undefined;
    const giveBack = () => {
      loan.giveBack();
      other?.giveBack();
    };
    try {
      other = interpreter && (await device.lend(interpreter.choice));
      const wanted = { ...options, language: other?.model.info.languages[0] ?? options.language };
      const recognise = await recognising(loan.model, wanted);
      const session = (other?.model as LoadedInterpreter | undefined)?.session(interpreter?.timing);
      const listening = session ? interpreting(recognise, session) : recognise;
      return {
        onOpen: (_, { raw }) => streams.listen(raw as WebSocket, choice, { ...loan, giveBack }, client, listening),
      };
    } catch (error) {
      giveBack();
      throw error;
    }
  }
  let isStopping = false;

  const app = new Hono()
    .use(metrics.timeRequests, identifyCaller(settings.clientHeader))
    // With the default opener policy, the embedder policy isolates the app's pages, which lets them use threads.
    .use(secureHeaders({ strictTransportSecurity: false, crossOriginEmbedderPolicy: true }))
    .use(hostGuard(host, allowHost), originGuard(allowOrigin))
    .use(async (c, next) => {
      if (isStopping) refuse(503, 'The server is stopping.');
      await next();
      if (isStopping) c.header('Connection', 'close');
    })
    .use(
      withNativeRequest,
      bodyLimit({ maxSize: maxBody, onError: () => refuse(413, `A request may have ${maxBody} bytes.`) }),
    )
    .use(token === undefined ? (_, next) => next() : tokenGuard(token))
    .get('/health', (c) => c.json({ status: 'ok', queued: scheduler.queued, streams: streams.count }))
    .get('/metrics', async (c) =>
      c.body(await metrics.registry.metrics(), 200, { 'Content-Type': metrics.registry.contentType }),
    )
    .get('/openapi.json', (c) => c.json(describeApi([...catalogue.keys()], token !== undefined)))
    .get('/v1/models', (c) => c.json([...catalogue.values()].map(({ description }) => description)))
    .post('/v1/models/:model/predict', async (c) => {
      const model = modelOf(c);
      const body = checked(z.looseObject({}), parseJson(await c.req.arrayBuffer()));
      scheduler.refuseTooMany(body.inputs);
      const request = checked(predictRequest, body);
      const inputs = request.inputs.map((input) => toInput(typeof input === 'string' ? { text: input } : input));
      const characters = inputs.reduce((sum, { text, prefix = '' }) => sum + text.length + prefix.length, 0);
      if (characters * (request.top ?? 1) > ANSWER_GROWTH * maxBody) {
        refuse(413, `top times the characters of the inputs may be ${ANSWER_GROWTH * maxBody}. Send fewer at once.`);
      }
      const outcomes = await scheduler.predict(model, inputs, request.top, c.get('caller'));
      return c.json({ results: outcomes.map((outcome) => ('error' in outcome ? outcome : outcome.result)) });
    })
    .get(
      '/v1/models/:model/stream',
      upgradeWebSocket((c) => converse(c, modelOf(c), updates)),
    )
    .get(
      '/v1/models/:model/interpret',
      upgradeWebSocket((c) => {
        const { speech, rate, ...timing } = checked(interpretQuery, c.req.query());
        const choice = device.interpreting(modelOf(c)) ?? refuse(400, 'Only a translator can interpret.');
        if (speech !== undefined) return listen(c, recogniserOf(speech), { rate }, { choice, timing });
        return converse(c, choice, (model) => captions((model as LoadedInterpreter).session(timing)));
      }),
    )
    .get(
      '/v1/models/:model/listen',
      upgradeWebSocket((c) => listen(c, recogniserOf(c.req.param('model')), checked(listenQuery, c.req.query()))),
    )
    .route(
      '/',
      libreTranslateRoutes(catalogue, device, scheduler, {
        needsToken: token !== undefined,
        maxUnpacked: UNPACKED_GROWTH * maxBody,
        maxQueue: settings.maxQueue,
      }),
    )
    .route('/', fileRoutes(catalogue, settings.site))
    .notFound((c) => c.json({ error: 'There is nothing here. /openapi.json describes the API.' }, 404))
    .onError((thrown, c) => {
      if (c.get('caller').signal.aborted) return new Response(null, { status: CLIENT_LEFT });
      const { status, error } = explain(thrown);
      if (status === 429 || status === 503) c.header('Retry-After', '1');
      if (isStopping) c.header('Connection', 'close');
      return c.json({ error }, status);
    });

  const sockets = new WebSocketServer({ noServer: true, maxPayload: maxBody });
  const server = serve({
    fetch: app.fetch,
    hostname: host,
    port,
    websocket: { server: sockets },
    serverOptions: { IncomingMessage: UpgradedOnlyToWebSocket },
    // Plugins' own `fetch` and `Response` must stay Node's.
    overrideGlobalObjects: false,
  }) as Server;
  await once(server, 'listening').catch((error) => {
    throw error.code === 'EADDRINUSE'
      ? new ForewordError(`Port ${port} is in use. Choose another with --port.`)
      : error;
  });

  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async stop() {
      isStopping = true;
      streams.closeAll();
      const deadline = setTimeout(() => {
        server.closeAllConnections();
        for (const socket of sockets.clients) socket.terminate();
      }, GRACE_MS);
      await new Promise((closed) => server.close(closed));
      clearTimeout(deadline);
    },
  };
}
