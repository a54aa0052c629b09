// `foreword merge`: joins the outputs of `predict --shard` in the order of the input. It needs no GPU.

import { Command } from 'commander';
import { printChunks, refuseToOverwrite, saveChunks } from '../output.ts';
import { mergeShards } from '../predict/merge.ts';
import { sideNames } from '../predict/side-files.ts';

export function mergeCommand(): Command {
  return new Command('merge')
    .description('Join the outputs of predict --shard, in the order of the input')
    .argument('<files...>', "every shard's output, in any order")
    .option('--output <file>', 'write the results here, not to stdout')
    .action(async (files: string[], flags: { output?: string }) => {
      const output = flags.output === '-' ? undefined : flags.output;
      refuseToOverwrite(output, [...files, ...files.flatMap((file) => sideNames(file, 'shard'))]);
      const chunks = await mergeShards(files);
      await (output === undefined ? printChunks(chunks) : saveChunks(chunks, output));
    });
}
