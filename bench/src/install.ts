// Installs the peers, and the Node that they need, when the benchmark first runs or their versions change.
import { join } from 'node:path';
import { ensure, fingerprint, root, run, say } from '../../scripts/lib/steps.js';

const FOLDER = join(root, 'bench/peers');

/** ONNX Runtime Web needs Node 24. This one also runs the peers' TypeScript as it is. */
export const PEERS_NODE = join(FOLDER, 'node_modules/node/bin/node');

/** A failure is not fatal: each peer is then reported as unable to run. */
export async function installPeers(): Promise<void> {
  const installed = await ensure({
    stamp: join(root, 'bench/node_modules/.peers-installed'),
    state: () => fingerprint([join(FOLDER, 'package-lock.json'), join(FOLDER, 'node_modules/.package-lock.json')]),
    work() {
      say('installing the peers and Node 24 into bench/peers/node_modules (about 750 MB)');
      return run('npm', ['ci', '--no-audit', '--no-fund'], { cwd: FOLDER, shell: process.platform === 'win32' });
    },
  });
  if (!installed) say('the peers could not be installed; see above');
}
