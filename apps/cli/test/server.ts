// Starts `foreword serve` on a free loopback port, and talks to it.

import { once } from 'node:events';
import { request } from 'node:http';
import { text as textOf } from 'node:stream/consumers';
import { WebSocket } from 'ws';
import { start } from './command.ts';

export async function serve(args) {
  const running = start(`serve --port 0 ${args}`);
  await running.until('stderr', 'Listening on');
  const url = /Listening on (\S+)/.exec(running.output.stderr)[1];

  /** Unlike `fetch`, this can send any Host or Upgrade header. An object is sent as JSON. */
  async function call(path, body?, headers = {}) {
    const isJson = typeof body === 'object';
    const sent = request(url, {
      path,
      method: body === undefined ? 'GET' : 'POST',
      headers: { ...(isJson && { 'Content-Type': 'application/json' }), ...headers },
    });
    const [response] = await once(sent.end(isJson ? JSON.stringify(body) : body), 'response');
    const text = await textOf(response);
    const json = response.headers['content-type']?.includes('json') ? JSON.parse(text) : undefined;
    return { status: response.statusCode, headers: response.headers, text, json };
  }

  async function connect(path, options = {}) {
    const socket = new WebSocket(url.replace('http', 'ws') + path, options);
    const replies = [];
    socket.on('message', (data) => replies.push(JSON.parse(String(data))));
    const closed = new Promise((resolve) => socket.on('close', resolve));
    await once(socket, 'open');
    /** Sends all the messages at once, and gives their replies. */
    async function ask(...messages) {
      for (const message of messages) socket.send(typeof message === 'string' ? message : JSON.stringify(message));
      while (replies.length < messages.length) await once(socket, 'message');
      return replies.splice(0);
    }
    return { socket, ask, closed };
  }

  return { ...running, url, call, connect };
}
