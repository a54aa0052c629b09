export { compileShader } from './compile.ts';
export { type CompiledShader, DISPATCH, type Run } from './dispatch.ts';
export { fusesMultiplyAdd } from './fusion.ts';
export type { Options } from './wgsl/context.ts';
export { ShaderError } from './wgsl/shader.ts';
