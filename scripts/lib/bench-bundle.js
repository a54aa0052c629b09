// Packs all that `npm run bench:gpu` needs into one tar file, for a Linux server that has only a GPU's driver.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, relative } from 'node:path';
import { giveUp, places } from './prepare.js';
import { preparePython } from './python.js';
import { FROM_SOURCE, node, root, run, say } from './steps.js';

const TOP = 'foreword-gpu';
const NEWS_MODEL = 'google-t5/t5-small';
/** Dawn needs the first, and NVIDIA's Vulkan driver the others. Slim images have none. */
const DRIVER_LIBRARIES = ['libvulkan.so.1', 'libEGL.so.1', 'libXext.so.6'];
/** These belong with the server's own dynamic linker. */
const C_LIBRARY = /^(ld-|lib(c|m|dl|rt|util|pthread|resolv)\.so)/;

const RUN = `#!/bin/sh
here=$(cd "$(dirname "$0")" && pwd)
export FOREWORD_BUNDLED=1 FOREWORD_CACHE="$here/cache" FOREWORD_PYTHON="$here/bin/python" INIT_CWD="$PWD"
export HF_HOME="$here/huggingface" HF_HUB_OFFLINE=1 PATH="$here/bin:$PATH"
export LD_LIBRARY_PATH="\${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$here/lib"
exec node "$here/repository/scripts/bench-gpu.js" "$@"
`;
const PYTHON = `#!/bin/sh
home=$(cd "$(dirname "$0")/../python" && pwd)
export PYTHONHOME="$home" PYTHONPATH="$home/packages" LD_LIBRARY_PATH="$LD_LIBRARY_PATH:$home/lib:$home/nvidia/cublas/lib"
exec "$home/python" "$@"
`;

/** @type {(program: string, ...args: string[]) => string} */
const outputOf = (program, ...args) => execFileSync(program, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 2] });

/**
 * Copies the shared libraries that `files` need.
 * @param {string[]} files
 * @param {string} folder
 */
function copyLibraries(files, folder) {
  mkdirSync(folder, { recursive: true });
  for (const [, name = '', path = ''] of outputOf('ldd', ...files).matchAll(/(\S+) => (\/\S+)/g)) {
    if (!C_LIBRARY.test(name)) copyFileSync(path, join(folder, name));
  }
}

/** @param {string} folder */
function stageDriverLibraries(folder) {
  mkdirSync(folder);
  const known = [...outputOf('/sbin/ldconfig', '-p').matchAll(/=> (\S+)/g)].map(([, path = '']) => path);
  for (const name of DRIVER_LIBRARIES) {
    const path = known.find((own) => basename(own) === name);
    if (path) {
      copyFileSync(path, join(folder, name));
      copyLibraries([path], folder);
    } else say(`this machine has no ${name}, so the server may need its own`);
  }
}

/**
 * Gives the folders that are packed from where they are.
 * @param {string} staged
 */
async function stagePython(staged) {
  const python = (await preparePython()) ?? giveUp('the Python peers could not be installed; see above.');
  const query = `import os, sys, sysconfig
print(os.path.realpath(sys.executable), sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"), sep="\\n")`;
  const [program = '', standard = '', packages = ''] = outputOf(python, '-c', query).split('\n');
  const extensions = join(standard, 'lib-dynload');
  copyLibraries(
    [program, ...readdirSync(extensions).map((name) => join(extensions, name))],
    join(staged, 'python/lib'),
  );
  copyFileSync(program, join(staged, 'python/python'));
  writeFileSync(join(staged, 'bin/python'), PYTHON, { mode: 0o755 });
  const download = `import sys; from huggingface_hub import snapshot_download
snapshot_download(sys.argv[1], cache_dir=sys.argv[2], allow_patterns=["*.json", "spiece.model", "model.safetensors"])`;
  // CTranslate2 loads cuBLAS 12, and PyTorch brings only a later one.
  const isComplete =
    run(python, ['-c', download, NEWS_MODEL, join(staged, 'huggingface/hub')]) &&
    run(python, [
      '-m',
      'pip',
      'install',
      '--quiet',
      '--no-deps',
      '--target',
      join(staged, 'python'),
      'nvidia-cublas-cu12',
    ]);
  if (!isComplete) giveUp('what CTranslate2 needs could not be fetched; see above.');
  return [
    { from: standard, to: `python/lib/${basename(standard)}`, leaveOut: ['./site-packages', './test'] },
    { from: packages, to: 'python/packages' },
  ];
}

/** @param {string} file */
export async function bundleBench(file) {
  if (process.platform !== 'linux') giveUp('a bundle is made on Linux, for a server with the same kind of processor.');
  if (existsSync(file)) giveUp(`${file} already exists.`);
  if (!relative(root, file).startsWith('..')) giveUp('the bundle holds this repository, so it must lie outside it.');
  node([...FROM_SOURCE, '--input-type=module', '-e', "await (await import('./bench/src/install.ts')).installPeers()"]);
  const { fetchModel } = await import('../../packages/foreword/dist/node/index.js');
  const cache = (await places()).cacheFolder();
  const model = await fetchModel(NEWS_MODEL, { language: 'en-fr' });
  // A software adapter comes along for rehearsals, and has a Vulkan loader too.
  const cached = [model, ...['lavapipe', 'vulkan-loader', 'swiftshader'].map((name) => join(cache, name))];

  const staged = mkdtempSync(join(tmpdir(), 'foreword-bundle-'));
  process.once('exit', () => rmSync(staged, { recursive: true }));
  mkdirSync(join(staged, 'bin'));
  copyFileSync(process.execPath, join(staged, 'bin/node'));
  writeFileSync(join(staged, 'run'), RUN, { mode: 0o755 });
  stageDriverLibraries(join(staged, 'lib'));
  /** @type {{ from: string, to: string, leaveOut?: string[] }[]} */
  const folders = [
    { from: staged, to: '.' },
    { from: root, to: 'repository', leaveOut: ['./.git', '.turbo', './gpu-results'] },
    ...cached.filter(existsSync).map((from) => ({ from, to: join('cache', relative(cache, from)) })),
    ...(await stagePython(staged)),
  ];
  say(`packing ${file}`);
  for (const { from, to, leaveOut = [] } of folders) {
    // The S leaves the targets of symbolic links alone.
    const rules = [`--transform=s,^\\.,${join(TOP, to)},S`, ...leaveOut.map((name) => `--exclude=${name}`)];
    if (run('tar', ['--append', '--file', file, ...rules, '-C', from, '.'])) continue;
    rmSync(file, { force: true });
    giveUp('tar failed; see above.');
  }
  say(`on the server: tar xf ${basename(file)} && ${TOP}/run`);
}
