// Holds the sources of every package and app to the import rules.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importProblems, type Package } from './lib/import-rules.ts';
import { packageFolders } from './lib/prepare.js';
import { root } from './lib/steps.js';

const read = (path: string) => readFileSync(join(root, path), 'utf8');

const workspace: Package[] = packageFolders().map((folder) => {
  const { name, exports = {} } = JSON.parse(read(`${folder}/package.json`));
  return { name, folder, entries: Object.keys(exports) };
});

const sources = workspace.flatMap(({ folder }) =>
  readdirSync(join(root, folder, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.[cm]?[jt]sx?$/.test(path))
    .map((path) => `${folder}/src/${path.replaceAll('\\', '/')}`),
);

const problems = sources.flatMap((file) => importProblems(file, read(file), workspace));
console.log([...problems, `Checked the imports of ${sources.length} files.`].join('\n'));
if (problems.length > 0) process.exitCode = 1;
