// How many cores the process is really granted. Node counts those that it may be scheduled on, which takes in cpusets,
// but not a container's quota of time, nor a Slurm allocation that is not enforced.
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';

const read = (path: string) => (existsSync(path) ? readFileSync(path, 'latin1') : '');

/** The quota of a control group and of each group above it, in cores. A group with none gives no positive number. */
function quotas(mount: string, group: string): number[] {
  const folder = join(mount, group);
  const v1 = () => ['quota', 'period'].map((part) => read(join(folder, `cpu.cfs_${part}_us`))).join(' ');
  const [quota, period] = (read(join(folder, 'cpu.max')) || v1()).split(/\s+/).map(Number);
  return [quota! / period!, ...(group === dirname(group) ? [] : quotas(mount, dirname(group)))];
}

export function grantedCores(root = '/', environment = process.env, schedulable = availableParallelism()): number {
  const groups = [...read(join(root, 'proc/self/cgroup')).matchAll(/^\d+:(|(?:.*,)?cpu(?:,.*)?):(\/.*)$/gm)];
  const limits = groups.flatMap(([, controllers, group]) =>
    quotas(join(root, 'sys/fs/cgroup', controllers ? 'cpu' : ''), group!),
  );
  const slurm = Number(environment.SLURM_CPUS_PER_TASK ?? environment.SLURM_CPUS_ON_NODE);
  return Math.max(1, Math.round(Math.min(schedulable, ...[...limits, slurm].filter((cores) => cores > 0))));
}
