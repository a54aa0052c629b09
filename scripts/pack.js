// `npm run pack -- [folder]`: builds, and writes a tarball of each package into the folder, by default release/.
import { resolve } from 'node:path';
import { packAll } from './lib/pack.js';
import { prepareBuild } from './lib/prepare.js';
import { root } from './lib/steps.js';

await prepareBuild();
const [folder] = process.argv.slice(2);
console.log(packAll(folder ? resolve(process.env.INIT_CWD ?? '.', folder) : resolve(root, 'release')).join('\n'));
