// The manual holds together: its links lead somewhere, and each page can be reached from the README.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../lib/steps.js';

const docs = readdirSync(join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? join('docs', name) : []));

const proseOf = (page: string) => readFileSync(join(root, page), 'utf8').replace(/^```[\s\S]*?^```/gm, '');

/** As GitHub makes them. */
const anchorsOf = (page: string) =>
  Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

/** Those within the repository. */
function linksOf(page: string) {
  return Array.from(proseOf(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g), ([link, path, anchor]) => ({
    link,
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

test.each(['README.md', ...docs])('every link and anchor in %s resolves', (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !existsSync(join(root, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor)),
  );
  expect(broken.map(({ link }) => link)).toEqual([]);
});

test('every page can be reached from the README', () => {
  const reached = new Set(['README.md']);
  for (const page of reached) {
    for (const { file } of linksOf(page)) if (docs.includes(file)) reached.add(file);
  }
  expect(docs.filter((page) => !reached.has(page))).toEqual([]);
});
