// The rules on what a package's sources may import. Paths are from the repository root, with forward slashes.
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { parseSync, Visitor } from 'vite';

export interface Package {
  name: string;
  folder: string;
  /** The keys of `exports` in its package.json. */
  entries: string[];
}

/** Lowest first. A package imports only from lower layers, except that plugins may import each other. */
const LAYERS = [
  'packages/text',
  'packages/compiler',
  'packages/kernels',
  'packages/core',
  'packages/audio',
  'packages/translation',
  'packages/documents',
  'packages/plugins/',
  'packages/foreword',
  'apps/web',
  'studies',
  'apps/',
];

/** Native add-ons, which tie a file to Node just as its own modules do. */
const NATIVE_PACKAGES = ['webgpu', 'koffi'];

/** The only imports that may close a circle, as importer and imported. */
const MUTUAL = [
  // WGSL's grammar is recursive: an expression inlines a function's statements, and a variable has an initialiser.
  ['packages/compiler/src/wgsl/expressions.ts', 'packages/compiler/src/wgsl/statements.ts'],
  ['packages/compiler/src/wgsl/variables.ts', 'packages/compiler/src/wgsl/expressions.ts'],
  // A device makes tensors, and each knows its device.
  ['packages/core/src/runtime/tensor.ts', 'packages/core/src/runtime/gpu.ts'],
  // Loading a hub id imports it, and importing loads the model to calibrate it.
  ['packages/foreword/src/node/platform.ts', 'packages/foreword/src/node/import.ts'],
];

const layerOf = ({ folder }: Package) => LAYERS.findIndex((layer) => folder.startsWith(layer));
const isPlugin = ({ folder }: Package) => folder.startsWith('packages/plugins/');
const isNodeFile = (path: string) => path.startsWith('apps/cli/') || /\/src\/node(\/|\.ts$)/.test(path);

function problemWith(specifier: string, file: string, home: Package, workspace: Package[]): string | undefined {
  const nodeOnly = isNodeFile(file) ? undefined : 'only entries named node, and apps/cli, may depend on Node';
  if (/^[./]/.test(specifier)) {
    const target = specifier.startsWith('/') ? specifier : posix.join(posix.dirname(file), specifier);
    if (!target.startsWith(`${home.folder}/`)) return 'another package is reached only through its public entries';
    return isNodeFile(target) ? nodeOnly : undefined;
  }
  if (isBuiltin(specifier) || NATIVE_PACKAGES.includes(specifier)) return nodeOnly;

  const other = workspace.find(({ name }) => specifier === name || specifier.startsWith(`${name}/`));
  if (!other) return undefined;
  const entry = `.${specifier.slice(other.name.length)}`;
  if (!other.entries.includes(entry)) return `${entry} is not a public entry of ${other.name}`;
  if (layerOf(other) >= layerOf(home) && !(isPlugin(home) && isPlugin(other))) {
    return 'imports point one way: cli → studies → web → foreword → plugins → documents → translation → core → kernels → text';
  }
  return /^\.\/node(\/|$)/.test(entry) ? nodeOnly : undefined;
}

/** Each import, re-export or dynamic import, of types too. */
function importsOf(file: string, code: string): { specifier: string; line: number }[] {
  const found: ReturnType<typeof importsOf> = [];
  const add = ({ source }: { source: { start: number; value?: unknown } | null }) => {
    if (typeof source?.value !== 'string') return;
    found.push({ specifier: source.value, line: code.slice(0, source.start).split('\n').length });
  };
  new Visitor({
    ImportDeclaration: add,
    ImportExpression: add,
    ExportAllDeclaration: add,
    ExportNamedDeclaration: add,
    TSImportType: add,
  }).visit(parseSync(file, code).program);
  return found;
}

/** One message for each import in `code` that breaks a rule. */
export function importProblems(file: string, code: string, workspace: Package[]): string[] {
  const home = workspace.find(({ folder }) => file.startsWith(`${folder}/`));
  if (!home || layerOf(home) < 0) return [`${file}: its package has no layer in scripts/lib/import-rules.ts`];
  return importsOf(file, code).flatMap(({ specifier, line }) => {
    const problem = problemWith(specifier, file, home, workspace);
    return problem ? `${file}:${line}: '${specifier}': ${problem}` : [];
  });
}

/** One message for each import that closes a circle among the files, given as their code by path. */
export function importCircles(sources: ReadonlyMap<string, string>): string[] {
  const circles: string[] = [];
  const visited = new Set<string>();
  function visit(file: string, importers: string[]): void {
    const code = sources.get(file);
    if (importers.includes(file)) {
      circles.push(`These files import each other: ${[...importers.slice(importers.indexOf(file)), file].join(' → ')}`);
    }
    if (code === undefined || visited.has(file)) return;
    visited.add(file);
    const relative = importsOf(file, code).filter(({ specifier }) => specifier.startsWith('.'));
    for (const target of new Set(relative.map(({ specifier }) => posix.join(posix.dirname(file), specifier)))) {
      if (!MUTUAL.some(([from, to]) => from === file && to === target)) visit(target, [...importers, file]);
    }
  }
  for (const file of sources.keys()) visit(file, []);
  return circles;
}
