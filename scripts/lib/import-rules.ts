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
    return 'imports point one way: cli → studies → web → foreword → plugins → translation → core → kernels → text';
  }
  return entry === './node' ? nodeOnly : undefined;
}

/** One message for each import, re-export or dynamic import in `code` that breaks a rule. */
export function importProblems(file: string, code: string, workspace: Package[]): string[] {
  const home = workspace.find(({ folder }) => file.startsWith(`${folder}/`));
  if (!home || layerOf(home) < 0) return [`${file}: its package has no layer in scripts/lib/import-rules.ts`];
  const problems: string[] = [];
  const check = ({ source }: { source: { start: number; value?: unknown } | null }) => {
    if (typeof source?.value !== 'string') return;
    const problem = problemWith(source.value, file, home, workspace);
    const line = code.slice(0, source.start).split('\n').length;
    if (problem) problems.push(`${file}:${line}: '${source.value}': ${problem}`);
  };
  new Visitor({
    ImportDeclaration: check,
    ImportExpression: check,
    ExportAllDeclaration: check,
    ExportNamedDeclaration: check,
    TSImportType: check,
  }).visit(parseSync(file, code).program);
  return problems;
}
