// The Python that runs oracles and peers: the user's own, or an environment kept in the cache folder.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { places } from './prepare.js';
import { ensure, root, run, say } from './steps.js';

/** The path of a Python that has oracles/requirements*.txt, or undefined if none could be made. */
export async function preparePython() {
  if (process.env.FOREWORD_PYTHON) return process.env.FOREWORD_PYTHON;
  const folder = join((await places()).cacheFolder(), 'python');
  const [system, inFolder] = process.platform === 'win32' ? ['py', 'Scripts/python.exe'] : ['python3', 'bin/python'];
  const python = join(folder, inFolder);
  const requirements = join(root, 'oracles/requirements.txt');
  const withoutDependencies = join(root, 'oracles/requirements-no-deps.txt');
  const ready = await ensure({
    stamp: join(folder, 'requirements.done'),
    state: () => readFileSync(requirements, 'utf8') + readFileSync(withoutDependencies, 'utf8'),
    work() {
      say(`installing PyTorch and other Python packages into ${folder} (some gigabytes; or set FOREWORD_PYTHON)`);
      /** @param {string[]} what */
      const install = (...what) => run(python, ['-m', 'pip', 'install', '--quiet', '--no-compile', ...what]);
      return (
        run(system, ['-m', 'venv', folder]) &&
        install('-r', requirements) &&
        install('--no-deps', '-r', withoutDependencies)
      );
    },
  });
  return ready ? python : undefined;
}
