// `foreword doctor`: shows which WebGPU drivers work here, and with --fix installs what is missing.
import {
  type AdapterSearch,
  cacheFolder,
  installAdapter,
  noAdapterMessage,
  searchAdapters,
  unusedGpuAdvice,
} from '@foreword/core/node';
import { Command } from 'commander';

/** Dawn follows each warning with the lines of its own source that raised it, which tell a user nothing. */
function reasonsIn(log: string): string[] {
  return [...new Set(log.split('\n').filter((line) => line.trim() && !/^\s+at /.test(line)))];
}

function report({ attempts, best }: AdapterSearch): string[] {
  const lines = [`Node ${process.versions.node} on ${process.platform} ${process.arch}`, `Cache: ${cacheFolder()}`];
  for (const { source, adapter, log } of attempts) {
    lines.push(`Tried ${source}: ${adapter ? 'works' : 'no adapter'}`);
    if (!adapter) lines.push(...reasonsIn(log).map((reason) => `  ${reason}`));
  }
  if (best) lines.push(`Adapter: ${best.adapter.name} (${best.adapter.software ? 'software' : 'hardware'})`);
  return lines;
}

export function doctorCommand(): Command {
  return new Command('doctor')
    .description('check which WebGPU adapter is in use, and mend it')
    .option('--fix', 'install a Vulkan loader or a software adapter into the cache folder, if one would help')
    .option('--quiet', 'say only what is installed and what is wrong')
    .action(async ({ fix, quiet }: { fix?: true; quiet?: true }) => {
      const search = await (fix ? installAdapter(console.error) : searchAdapters());
      if (!quiet) console.log(report(search).join('\n'));
      if (!search.best) {
        console.error(noAdapterMessage(search));
        process.exitCode = 2;
        return;
      }
      const advice = search.best.adapter.software && unusedGpuAdvice();
      if (advice) console.error(advice);
    });
}
