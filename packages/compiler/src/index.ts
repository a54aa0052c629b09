export { compileShader } from './compile.ts';
export { type CompiledShader, DISPATCH, type Run } from './dispatch.ts';
export type { Options } from './wgsl/context.ts';
export { ShaderError } from './wgsl/shader.ts';
