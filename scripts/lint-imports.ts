// Holds the sources of every package and app to the import rules. Only the rule against circles applies to bench.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importCircles, importProblems, type Package } from './lib/import-rules.ts';
import { packageFolders } from './lib/prepare.js';
import { root } from './lib/steps.js';

const read = (path: string) => readFileSync(join(root, path), 'utf8');

const workspace: Package[] = packageFolders().map((folder) => {
  const { name, exports = {} } = JSON.parse(read(`${folder}/package.json`));
  return { name, folder, entries: Object.keys(exports) };
});

const sourcesIn = (folder: string) =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.[cm]?[jt]sx?$/.test(path))
    .map((path) => `${folder}/${path.replaceAll('\\', '/')}`);

const product = workspace.flatMap(({ folder }) => sourcesIn(`${folder}/src`));
// Not recursive, since the peers are installed there.
const peers = readdirSync(join(root, 'bench/peers')).flatMap((name) =>
  name.endsWith('.ts') ? `bench/peers/${name}` : [],
);
const sources = new Map([...product, ...sourcesIn('bench/src'), ...peers].map((file) => [file, read(file)]));

const problems = [
  ...product.flatMap((file) => importProblems(file, sources.get(file)!, workspace)),
  ...importCircles(sources),
];
console.log([...problems, `Checked the imports of ${sources.size} files.`].join('\n'));
if (problems.length > 0) process.exitCode = 1;
