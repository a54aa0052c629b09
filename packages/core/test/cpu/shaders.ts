// Runs a piece of WGSL on any device, from words to words.
import type { Kernel } from '@foreword/kernels';
import type { Gpu } from '../../src/index.ts';

export interface Shader {
  /** Statements that can use `input`, `output`, `index`, `lane`, `group` and `params.one`. */
  body: string;
  declarations?: string;
  output?: 'u32' | 'atomic<u32>';
  workgroupSize?: string;
  groups?: number;
}

export function kernelOf({ body, declarations = '', output = 'u32', workgroupSize = '16' }: Shader): Kernel {
  const code = `${declarations}
@compute @workgroup_size(${workgroupSize})
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_id) local: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let index = id.x;
  ${body}
}`;
  return { name: 'trial', buffers: { input: 'read u32', output: `write ${output}` }, uniforms: { one: 'u32' }, code };
}

export function runShader(gpu: Gpu, shader: Shader, input: Uint32Array, words: number): Promise<Uint32Array> {
  return gpu.scope(() => {
    const output = gpu.upload(new Uint32Array(words));
    gpu.run(kernelOf(shader), { input: gpu.upload(input), output }, { one: 1 }, shader.groups ?? 4);
    return output.read();
  });
}
