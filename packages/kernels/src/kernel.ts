// What a kernel is: WGSL plus the names of its buffers and uniforms. Nothing here touches a device.

export type Scalar = 'f32' | 'u32' | 'i32';
export type Element =
  Scalar | 'vec2u' | 'vec4f' | 'vec4u' | `array<${'vec4f' | 'vec4u'},${number}>` | `atomic<${'u32' | 'i32'}>`;

export interface Kernel<Buffer extends string = string, Uniform extends string = string> {
  readonly name: string;
  /** Storage arrays, each declared in WGSL under its key. `write` ones can also be read. */
  readonly buffers: Readonly<Record<Buffer, `${'read' | 'write'} ${Element}`>>;
  /** Fields of the WGSL uniform `params`. Sizes belong here, so that new lengths do not recompile. */
  readonly uniforms: Readonly<Record<Uniform, Scalar>>;
  /** Everything after the declarations, with an entry point called `main`. */
  readonly code: string;
  /** Its inner loop has the sums of twice as many vectors as there are registers, and counts on `pairedVectors`. */
  readonly paired?: boolean;
}

/** A tree with a branch for each part of a template's options. */
interface Built<Result> {
  readonly next: Map<unknown, Built<Result>>;
  result?: Result;
}

/** A frozen object counts as one part, and any other as its keys and values. */
function descend<Result>(from: Built<Result>, part: unknown): Built<Result> {
  if (typeof part === 'object' && part !== null && !Object.isFrozen(part)) {
    let node = from;
    for (const key in part) node = descend(descend(node, key), part[key as keyof typeof part]);
    return descend(node, null);
  }
  const known = from.next.get(part);
  if (known) return known;
  from.next.set(part, { next: new Map() });
  return from.next.get(part)!;
}

/**
 * Makes a template return the same object for the same options, which must be plain data. Pipelines are cached by
 * kernel identity, so every template goes through this, for every dispatch.
 */
export function template<Options extends unknown[], Result>(
  build: (...options: Options) => Result,
): (...options: Options) => Result {
  const root: Built<Result> = { next: new Map() };
  return (...options) => {
    let node = root;
    for (const option of options) node = descend(node, option);
    node.result ??= build(...options);
    return node.result;
  };
}

/** Buffers that only some forms of a kernel have. */
export function optional<Buffer extends string>(present: boolean, buffers: Kernel<Buffer>['buffers']) {
  return (present ? buffers : {}) as Kernel<Buffer>['buffers'];
}

/** `line(0)` to `line(count - 1)`. Unrolled variables stay in registers where an indexed array would not. */
export function unroll(count: number, line: (index: number) => string, separator = '\n'): string {
  return Array.from({ length: count }, (_, index) => line(index)).join(separator);
}

/**
 * A dispatch of one plain count is folded into x and y, because a dimension holds only 65,535 workgroups.
 * This undoes the fold. The result may be past the count, so kernels check it.
 */
const FLAT_GROUP = 'fn flatGroup(group: vec3u, groups: vec3u) -> u32 { return group.y * groups.x + group.x; }';

/** Any part of a kernel's code may have such a line, which WGSL wants first. */
const DIRECTIVE = /^enable \w+;$/gm;

/** The whole shader: `params` at binding 0, then the buffers in order, then the code. */
export function shaderSource(kernel: Kernel): string {
  const fields = Object.entries(kernel.uniforms).map(([name, type]) => `${name}: ${type}`);
  const buffers = Object.entries(kernel.buffers).map(([name, declaration], index) => {
    const [access, element] = declaration.split(' ');
    const mode = access === 'read' ? 'read' : 'read_write';
    return `@group(0) @binding(${index + 1}) var<storage, ${mode}> ${name}: array<${element}>;`;
  });
  const params = `struct Params { ${fields.join(', ')} }\n@group(0) @binding(0) var<uniform> params: Params;`;
  const directives = new Set(kernel.code.match(DIRECTIVE));
  const code = kernel.code.replace(DIRECTIVE, '');
  return [...directives, fields.length > 0 ? params : '', ...buffers, FLAT_GROUP, code].join('\n');
}
