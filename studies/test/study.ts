// Runs a command of the studies as a host would.

import { parseOptions } from '@foreword/core';
import { collect } from '../../packages/plugins/verb/test/corpus.ts';
import studies from '../src/index.ts';

export function study(name, options, context) {
  const command = studies.commands[name];
  return collect(command.run({ ...context, options: parseOptions(command.options, options) }));
}
