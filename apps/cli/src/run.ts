// The `foreword` command: picks a subcommand, runs it, and turns what it throws into an exit code.

import { ForewordError, type Plugin } from '@foreword/core';
import { UnreadableInputError } from '@foreword/text';
import { Command, CommanderError } from 'commander';
import { EXIT } from './exit.ts';
import { type Invocation, invocationOptions, readInvocation } from './invocation.ts';
import { clearProgress, say } from './progress.ts';
import { version } from './version.ts';

/** A run imports only the command that it names. */
const COMMANDS = new Map<string, (invocation: Invocation) => Promise<Command>>([
  ['predict', async (invocation) => (await import('./commands/predict.ts')).predictCommand(invocation)],
  ['translate', async (invocation) => (await import('./commands/translate.ts')).translateCommand(invocation)],
  ['transcribe', async (invocation) => (await import('./commands/transcribe.ts')).transcribeCommand(invocation)],
  ['train', async (invocation) => (await import('./commands/train.ts')).trainCommand(invocation)],
  ['eval', async (invocation) => (await import('./commands/eval.ts')).evalCommand(invocation)],
  ['import', async (invocation) => (await import('./commands/import.ts')).importCommand(invocation)],
  ['serve', async (invocation) => (await import('./commands/serve.ts')).serveCommand(invocation)],
  ['worker', async (invocation) => (await import('./commands/worker.ts')).workerCommand(invocation)],
  ['merge', async () => (await import('./commands/merge.ts')).mergeCommand()],
  ['new-plugin', async () => (await import('./commands/new-plugin.ts')).newPluginCommand()],
  ['build-site', async (invocation) => (await import('./commands/build-site.ts')).buildSiteCommand(invocation)],
  ['models', async (invocation) => (await import('./commands/models.ts')).modelsCommand(invocation)],
  ['doctor', async () => (await import('./commands/doctor.ts')).doctorCommand()],
]);

const WITHOUT_PLUGINS = ['doctor', 'merge', 'new-plugin'];

/** Sets `process.exitCode`. `plugins` are offered beside the built-in ones. */
export async function run(args: string[], plugins: readonly Plugin[] = []): Promise<void> {
  // Work goes on when nobody reads the messages any more, as after `2>&1 | head`.
  process.stderr.on('error', () => {});
  try {
    const program = new Command('foreword')
      .description('Predicts what a sentence will say before it is finished.')
      .version(version)
      .enablePositionalOptions()
      .exitOverride();
    const invocation = await readInvocation(args, plugins);
    for (const command of await commandsFor(invocation)) program.addCommand(command.exitOverride());
    for (const command of [program, ...program.commands.filter((each) => !WITHOUT_PLUGINS.includes(each.name()))]) {
      for (const option of invocationOptions()) command.addOption(option);
    }
    await program.parseAsync(invocation.args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      // Commander has printed the help or the fault.
      if (error.exitCode !== 0) process.exitCode = EXIT.couldNotRun;
    } else {
      say(`error: ${describeError(error)}`);
      process.exitCode = EXIT.couldNotRun;
    }
  } finally {
    clearProgress();
  }
}

async function commandsFor(invocation: Invocation): Promise<Command[]> {
  const [name = '', ...args] = invocation.args;
  const named = COMMANDS.get(name);
  if (named) return [await named({ ...invocation, args })];
  const { pluginCommands } = await import('./commands/plugin-commands.ts');
  const builtIn = await Promise.all([...COMMANDS.values()].map((create) => create({ ...invocation, args: [] })));
  return [...builtIn, ...(await pluginCommands(invocation))];
}

/** Only a bug gets a stack. */
function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const expected = error instanceof ForewordError || error instanceof UnreadableInputError || 'syscall' in error;
  return expected ? error.message : (error.stack ?? error.message);
}
