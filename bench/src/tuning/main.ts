// Tries the hardware kernels with other tiles, and prints a JSON object for each shape.
import { openGpu } from '@foreword/core/node';
import { jsonLine } from '../report.ts';
import { CONTESTS } from './contests.ts';
import { judge } from './judge.ts';

const DISPATCHES = 50;

for (const contestOn of CONTESTS) {
  const gpu = await openGpu({ requireHardware: true });
  const verdict = await judge(contestOn(gpu), DISPATCHES).finally(() => gpu.destroy());
  if (verdict.disagreed.length > 0) process.exitCode = 1;
  console.log(jsonLine(verdict));
}
