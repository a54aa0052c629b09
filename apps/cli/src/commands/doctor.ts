// `foreword doctor`: shows what Foreword computes on and which WebGPU drivers it tried, and with --fix installs what
// is missing.
import { type DeviceChoice, messageOf } from '@foreword/core';
import { openGpu } from '@foreword/core/node';
import {
  type AdapterSearch,
  cacheFolder,
  installAdapter,
  installDawn,
  mayHaveGpu,
  searchAdapters,
  unusedGpuAdvice,
} from '@foreword/core/node/internal';
import { Command } from 'commander';
import { backendOption } from '../session.ts';

interface DoctorFlags extends Pick<DeviceChoice, 'backend'> {
  fix?: true;
  quiet?: true;
}

/** Dawn follows each warning with the lines of its own source that raised it, which tell a user nothing. */
function reasonsIn(log: string): string[] {
  return [...new Set(log.split('\n').filter((line) => line.trim() && !/^\s+at /.test(line)))];
}

function attemptsOf({ attempts }: AdapterSearch): string[] {
  return attempts.flatMap(({ source, adapter, log }) => [
    `Tried ${source}: ${adapter ? 'works' : 'no adapter'}`,
    ...(adapter ? [] : reasonsIn(log).map((reason) => `  ${reason}`)),
  ]);
}

async function doctor({ backend = 'auto', fix, quiet }: DoctorFlags): Promise<void> {
  const tell = (...lines: string[]) => quiet || lines.length === 0 || console.log(lines.join('\n'));
  tell(`Node ${process.versions.node} on ${process.platform} ${process.arch}`, `Cache: ${cacheFolder()}`);
  // Also with no GPU in sight, since an image's build or a cluster's login node prepares for machines that have one.
  if (fix && backend !== 'cpu') await installDawn(console.error);
  if (backend === 'webgpu' || (backend === 'auto' && mayHaveGpu())) {
    const search = fix ? installAdapter(console.error, { software: backend === 'webgpu' }) : searchAdapters();
    tell(...(await search.then(attemptsOf, (error) => [messageOf(error)])));
  } else if (backend === 'auto') tell('This machine has no GPU.');

  const gpu = await openGpu({ backend });
  gpu.destroy();
  const { name, software } = gpu.adapter;
  tell(`Adapter: ${name} (${software ? 'software' : 'hardware'})`);
  const advice = software && backend !== 'cpu' && unusedGpuAdvice();
  if (advice) console.error(advice);
}

export function doctorCommand(): Command {
  return new Command('doctor')
    .description('check what Foreword computes on, and mend it')
    .addOption(backendOption())
    .option('--fix', 'install what a GPU needs, and with --backend webgpu a software adapter')
    .option('--quiet', 'say only what is installed and what is wrong')
    .action(doctor);
}
