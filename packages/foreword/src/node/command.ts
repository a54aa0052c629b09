// Runs a command of a plugin's own.

import type { Command, Corpus } from '@foreword/core';
import { type HostOptions, openSession } from '../host.ts';
import { nodePlatform } from './platform.ts';

/** Yields the command's lines of output. */
export async function* runCommand(command: Command, corpora: Corpus[], host: HostOptions = {}): AsyncGenerator<string> {
  const { context, close } = await openSession(nodePlatform, host, command.options);
  try {
    yield* command.run({ ...context, corpora });
  } finally {
    close();
  }
}
