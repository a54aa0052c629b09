// The public entry of core. It runs in Node and in browsers.
export * from './errors.ts';
export { LinearModel, type LinearWeights } from './host/linear-model.ts';
export { logSumExp, softmaxInPlace } from './host/softmax.ts';
export { solvePositiveDefinite } from './host/solve.ts';
export * from './layers/layers.ts';
export { type Initialiser, initialisers, Parameters, requireWeight } from './layers/parameters.ts';
export { Random } from './layers/random.ts';
export { carriedModel, withCarried } from './model/carried.ts';
export { modelFile, readSettings } from './model/contents.ts';
export {
  type ModelFolder,
  modelFiles,
  openModel,
  packModel,
  readManifest,
  readModel,
  type StoredModel,
} from './model/folder.ts';
export { checkModelData, parseModelJson } from './model/json.ts';
export type { Manifest } from './model/manifest.ts';
export * from './model/model.ts';
export { eachWeight, inMemory } from './model/shards.ts';
export { download, urlFolder } from './model/url-folder.ts';
export { asStored, decodeWeights, encodeWeights } from './model/weights.ts';
export { type AttentionOptions, attention } from './ops/attention.ts';
export * from './ops/attention-pool.ts';
export * from './ops/check-gradients.ts';
export * from './ops/define-kernel.ts';
export * from './ops/elementwise.ts';
export { embed, embedSum, gatherRows } from './ops/embed.ts';
export * from './ops/gru.ts';
export * from './ops/layer-norm.ts';
export * from './ops/matmul.ts';
export { type PackedLinearOptions, PackedMatrix } from './ops/packed.ts';
export * from './ops/slice.ts';
export * from './ops/softmax.ts';
export { topK } from './ops/top-k.ts';
export * from './plugin/audio.ts';
export { batchesByLength, streamOf } from './plugin/batches.ts';
export * from './plugin/contract.ts';
export { refuseLongInput } from './plugin/limits.ts';
export { corpusOption, outputOption, parseOptions } from './plugin/options.ts';
export type * from './plugin/resources.ts';
export * from './plugin/result.ts';
export { type CallSignal, inPieces, nextTurn, type Turns, takingTurns } from './plugin/turns.ts';
export { type Pretrained, readPretrainedJson, type SeekableFile } from './pretrained/pretrained.ts';
export { BART_MODULES, type Stacking, sameTensors, stackTensors, streamTensors } from './pretrained/stack.ts';
export type { CheckpointTensor, PretrainedTensor } from './pretrained/tensor.ts';
export { openPretrainedWeights, readPretrainedWeights } from './pretrained/weights.ts';
export type { AdapterDescription } from './runtime/backend.ts';
export { BACKENDS, type DeviceChoice } from './runtime/choice.ts';
export { Gpu, type GpuOptions } from './runtime/gpu.ts';
export { differentiate } from './runtime/gradients.ts';
export { Packing } from './runtime/packing.ts';
export { type Backward, withBackward } from './runtime/tape.ts';
export { type DataType, Tensor } from './runtime/tensor.ts';
export {
  type BeamOptions,
  type BeamRequest,
  type BeamScorer,
  type BeamStep,
  beamSearch,
  type SearchOptions,
} from './search/beam.ts';
export { type Prediction, type RankedRow, Ranker, type RankerOptions, type ScoredToken } from './search/ranker.ts';
export type { Hypothesis, TracedHypothesis } from './search/trellis.ts';
export { AdamW, type AdamWSettings } from './train/adamw.ts';
export { Fingerprint } from './train/fingerprint.ts';
export { type TrainingSettings, trainingSettings, withDefault } from './train/settings.ts';
export type * from './train/task.ts';
export { train } from './train/train.ts';
export type { Decoder, PredictRequest, RankingOptions, SearchRequest, ShortlistOption } from './transformer/decoder.ts';
export { type InferenceOptions, InferenceTransformer } from './transformer/inference.ts';
export { InferenceStack } from './transformer/inference-stack.ts';
export type { Memory } from './transformer/layers.ts';
export type { Neighbour } from './transformer/neighbours.ts';
export { sinusoids } from './transformer/positions.ts';
export { type TransformerSettings, transformerSettings, transformerShapes } from './transformer/settings.ts';
export { type StackSettings, stackSettings, stackShapes } from './transformer/stack.ts';
export type { Ids } from './transformer/tokens.ts';
export { type DropoutOptions, TransformerStack } from './transformer/trained-stack.ts';
export { type TokenPair, Transformer } from './transformer/transformer.ts';
