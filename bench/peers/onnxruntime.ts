// ONNX Runtime Web on WebGPU, with its input and output bound to GPU buffers and the graph captured for replay.
import { readFile } from 'node:fs/promises';
import * as ort from 'onnxruntime-web/webgpu';
import { unpack } from '../src/protocol.ts';
import { servePeer } from '../src/serve.ts';
import { bigruModel, matmulModel } from './onnx-graph.ts';
import { prepareTranslation } from './onnx-translator.ts';
import { unrolledBigruModel } from './onnx-unrolled.ts';

const bigru = process.argv[2] === 'unrolled' ? unrolledBigruModel : bigruModel;

await servePeer(['matmul', 'bigru', 'translation'], async (problem) => {
  ort.env.wasm.numThreads = 1;
  // The browser build would fetch this file, which Node cannot do from disk.
  ort.env.wasm.wasmBinary = await readFile(
    new URL(import.meta.resolve('onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm')),
  );
  if (problem.kind === 'translation') return prepareTranslation(problem, process.argv[2] === 'int8');
  const { bytes, input } = problem.kind === 'matmul' ? matmulModel(problem) : bigru(problem);
  const session = await ort.InferenceSession.create(bytes, {
    executionProviders: ['webgpu'],
    preferredOutputLocation: 'gpu-buffer',
    // Refused unless every node runs on WebGPU, so nothing falls back to the CPU unnoticed.
    enableGraphCapture: true,
  });

  const device = await ort.env.webgpu.device;
  const values = unpack(input);
  const buffer = device.createBuffer({
    size: values.byteLength,
    usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
  });
  device.queue.writeBuffer(buffer, 0, values);
  const x = ort.Tensor.fromGpuBuffer(buffer, { dataType: 'float32', dims: input.shape });

  return async () => {
    const { y } = await session.run({ x });
    return (await y!.getData()) as Float32Array;
  };
});
