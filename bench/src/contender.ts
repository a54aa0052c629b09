// Starts a contender in a process of its own and asks it questions. A crash there is an error here, with its cause.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Failed, Problem, Request, Timed, WarmedUp } from './protocol.ts';

export interface Contender {
  name: string;
  /** The program, then its arguments. */
  command: [string, ...string[]];
  /** Variables to set for it. */
  environment?: Record<string, string>;
  /** The kinds of problem that it is entered for. */
  kinds: Problem['kind'][];
}

export interface Running {
  warmUp(problem: Problem, runs: number): Promise<WarmedUp>;
  time(ms: number): Promise<Timed>;
  stop(): Promise<void>;
}

export function start({ command: [program, ...args], environment }: Contender): Running {
  const child = spawn(program, args, { env: { ...process.env, ...environment } });
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text) => {
    stderr = (stderr + text).slice(-2000);
  });
  // A write fails only when the process has gone, which `ended` reports with a better reason.
  child.stdin.on('error', () => {});
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(`${program} could not start: ${error.message}`));
    child.on('close', (code, signal) => resolve(`ended with ${signal ?? `exit code ${code}`}: ${stderr.trim()}`));
  });
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  async function ask<Reply extends object>(request: Request): Promise<Reply> {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await replies.next();
    if (done) throw new Error(await ended);
    const reply: Reply | Failed = JSON.parse(value);
    if ('error' in reply) throw new Error(reply.error);
    return reply;
  }

  return {
    warmUp: (problem, runs) => ask({ do: 'warmUp', problem, runs }),
    time: (ms) => ask({ do: 'time', ms }),
    async stop() {
      child.kill();
      await ended;
    },
  };
}
