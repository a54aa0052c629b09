// The public entry of core. It runs in Node and in browsers.
export * from './errors.ts';
export * from './model/model.ts';
export * from './plugin/contract.ts';
export * from './plugin/result.ts';
export { GpuError } from './runtime/faults.ts';
export { type AdapterDescription, Gpu, type GpuOptions } from './runtime/gpu.ts';
export { Packing } from './runtime/packing.ts';
export { type Backward, needsGradient, withBackward } from './runtime/tape.ts';
export { type DataType, type RowRange, rowRanges, Tensor } from './runtime/tensor.ts';
