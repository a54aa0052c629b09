import { describe, expect, test } from 'vitest';
import { importCircles, importProblems } from '../lib/import-rules.ts';

const workspace = [
  { name: '@foreword/text', folder: 'packages/text', entries: ['.', './node'] },
  { name: '@foreword/kernels', folder: 'packages/kernels', entries: ['.'] },
  { name: '@foreword/core', folder: 'packages/core', entries: ['.', './node'] },
  { name: '@foreword/verb', folder: 'packages/plugins/verb', entries: ['.'] },
  { name: '@foreword/parser', folder: 'packages/plugins/parser', entries: ['.'] },
  { name: 'foreword', folder: 'packages/foreword', entries: ['.'] },
  { name: '@foreword/studies', folder: 'studies', entries: ['.'] },
  { name: '@foreword/cli', folder: 'apps/cli', entries: [] },
  { name: '@foreword/web', folder: 'apps/web', entries: [] },
];
const problems = (file: string, specifier: string) => importProblems(file, `import '${specifier}';`, workspace);

test.each([
  ['apps/cli/src/a.ts', 'foreword'],
  ['apps/cli/src/a.ts', 'node:fs'],
  ['apps/cli/src/a.ts', '@foreword/core/node'],
  ['packages/foreword/src/a.ts', '@foreword/verb'],
  ['packages/plugins/parser/src/a.ts', '@foreword/verb'],
  ['studies/src/a.ts', '@foreword/verb'],
  ['packages/plugins/verb/src/node.ts', 'node:fs'],
  ['packages/core/src/node/adapter/a.ts', 'webgpu'],
  ['packages/core/src/ops/a.ts', '../errors.ts'],
  ['packages/core/src/a.ts', 'zod'],
  ['packages/kernels/src/a.ts', '@foreword/text'],
])('%s may import %s', (file, specifier) => {
  expect(problems(file, specifier)).toEqual([]);
});

test.each([
  ['packages/kernels/src/a.ts', '@foreword/core', 'one way'],
  ['packages/text/src/a.ts', '@foreword/kernels', 'one way'],
  ['packages/core/src/a.ts', '@foreword/verb', 'one way'],
  ['packages/plugins/verb/src/a.ts', 'foreword', 'one way'],
  ['packages/plugins/verb/src/a.ts', '@foreword/core/src/runtime/gpu.ts', 'not a public entry'],
  ['packages/plugins/parser/src/a.ts', '../../verb/src/index.ts', 'public entries'],
  ['packages/foreword/src/a.ts', '@foreword/studies', 'one way'],
  ['studies/src/a.ts', '../../packages/plugins/verb/src/settings.ts', 'public entries'],
  ['packages/core/src/a.ts', 'node:fs', 'depend on Node'],
  ['packages/core/src/a.ts', 'fs/promises', 'depend on Node'],
  ['packages/core/src/a.ts', 'webgpu', 'depend on Node'],
  ['packages/core/src/a.ts', './node/index.ts', 'depend on Node'],
  ['packages/core/src/nodes.ts', 'node:fs', 'depend on Node'],
  ['apps/web/src/a.ts', '@foreword/text/node', 'depend on Node'],
  ['packages/new/src/a.ts', 'zod', 'no layer'],
])('%s may not import %s', (file, specifier, reason) => {
  expect(problems(file, specifier)).toEqual([expect.stringContaining(reason)]);
});

describe('forms of import', () => {
  const check = (code: string) =>
    importProblems('packages/core/src/a.ts', `// 動詞を予測する\n${code}\n\n\n`, workspace);

  test.each([
    "import type { Stats } from 'node:fs';",
    "export * from 'node:fs';",
    "export { stat } from 'node:fs';",
    "async function f() { await import('node:fs'); }",
    "type T = import('node:fs').Stats;",
  ])('%s is found, with its line', (code) => {
    expect(check(code)).toEqual([expect.stringContaining("a.ts:2: 'node:fs'")]);
  });

  test('comments and strings are not imports', () => {
    expect(check(`// import 'node:fs';\nexport const s = "import 'node:fs'";`)).toEqual([]);
  });
});

describe('circles', () => {
  const circles = (files) => importCircles(new Map(Object.entries(files)));

  test('one is named once, even if it runs through types and folders', () => {
    const files = {
      'index.ts': "import './a.ts'; import './x/b.ts';",
      'a.ts': "import { b } from './x/b.ts';",
      'x/b.ts': "export * from './c.ts';",
      'x/c.ts': "import type { A } from '../a.ts'; import { a } from '../a.ts';",
    };
    expect(circles(files)).toEqual(['These files import each other: a.ts → x/b.ts → x/c.ts → a.ts']);
  });

  test('two ways to one file are none', () => {
    const files = { 'a.ts': "import './b.ts'; import './c.ts';", 'b.ts': "import './c.ts';", 'c.ts': "import 'a.ts';" };
    expect(circles(files)).toEqual([]);
  });
});
