// ONNX Runtime on all granted cores: its WebAssembly build, or with the argument `node` its native one.
import type * as Runtime from 'onnxruntime-web';
import { grantedCores } from '../../packages/core/src/node/cores.ts';
import { unpack } from '../src/protocol.ts';
import { serve } from '../src/serve.ts';
import { bigruModel, matmulModel } from './onnx-graph.ts';
import { prepareSearch } from './onnx-search.ts';
import { unrolledBigruModel } from './onnx-unrolled.ts';

const [build, form] = process.argv.slice(2);

await serve(async (problem) => {
  const ort: typeof Runtime = await import(build === 'node' ? 'onnxruntime-node' : 'onnxruntime-web');
  if (build !== 'node') ort.env.wasm.numThreads = grantedCores();
  // Left to spin between its turns, its pool would slow the contender that comes next.
  const options = { intraOpNumThreads: grantedCores(), extra: { session: { force_spinning_stop: '1' } } };
  if (problem.kind === 'news') return prepareSearch(ort, problem, options);
  if (problem.kind !== 'matmul' && problem.kind !== 'bigru')
    throw new Error(`this peer has no ${problem.kind} workload`);
  const bigru = form === 'unrolled' ? unrolledBigruModel : bigruModel;
  const { bytes, input } = problem.kind === 'matmul' ? matmulModel(problem) : bigru(problem);
  const session = await ort.InferenceSession.create(bytes, options);
  const x = new ort.Tensor(unpack(input), input.shape);
  return async () => (await session.run({ x })).y!.data as Float32Array;
});
